/* A comparison as plots. */
#ifndef BE_REPORT_SECTIONS_COMPARISON_PLOTS_H
#define BE_REPORT_SECTIONS_COMPARISON_PLOTS_H

#include "compare/comparison.h"
#include "report/section.h"

/* What moved, and the sides' curves and overheads laid over each other. */
void be_plot_comparison(const be_comparison *all, be_section *section);

#endif
