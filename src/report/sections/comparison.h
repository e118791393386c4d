/* A comparison as a section. */
#ifndef BE_REPORT_SECTIONS_COMPARISON_H
#define BE_REPORT_SECTIONS_COMPARISON_H

#include "compare/comparison.h"
#include "report/section.h"

/* Returns how many of the section's first tables belong in a terminal. */
size_t be_present_comparison(const be_comparison *all, be_section *section);

/* A table of what differs between their machines and options. */
void be_tabulate_differences(const be_comparison *all, be_section *section);

#endif
