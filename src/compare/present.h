/* A comparison in words, tables, JSON and plots. */
#ifndef BE_COMPARE_PRESENT_H
#define BE_COMPARE_PRESENT_H

#include "compare/comparison.h"
#include "report/section.h"

/* Returns how many of the section's first tables belong in a terminal. */
size_t be_present_comparison(const be_comparison *all, be_section *section);

json_t *be_comparison_to_json(const be_comparison *all);

/* What moved, and the sides' curves and overheads laid over each other. */
void be_plot_comparison(const be_comparison *all, be_section *section);

/* "reduce: pool of 8 at 100M" */
be_text be_figure_name(const be_figure *figure);

/* What differs between the machines and options of these runs; see be_differences. */
json_t *be_side_differences(const be_digest *const *sides, size_t count);

#endif
