/* Many runs, each against the rest. */
#ifndef BE_REPORT_SECTIONS_COMPARISON_ROSTER_H
#define BE_REPORT_SECTIONS_COMPARISON_ROSTER_H

#include "compare/comparison.h"
#include "report/section.h"

#define BE_ROSTER_FILE "runs.csv"

/* Each run against the median of all: as a table, a plot, and a file in the folder. */
void be_tabulate_roster(const be_comparison *all, be_section *section);
void be_plot_roster(const be_comparison *all, be_section *section);
be_status be_write_roster(const be_comparison *all, const char *folder, be_error *error);

#endif
