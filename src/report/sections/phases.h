/* Where a sweep's calls spend their time. */
#ifndef BE_REPORT_SECTIONS_PHASES_H
#define BE_REPORT_SECTIONS_PHASES_H

#include "report/section.h"

void be_tabulate_phases(be_section *section);

/* The GPU's allocation, copies and kernel at the largest size, beside the CPU's time. */
void be_plot_phases(be_section *section);

#endif
