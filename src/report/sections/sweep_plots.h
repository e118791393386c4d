/* A sweep's curves. */
#ifndef BE_REPORT_SECTIONS_SWEEP_PLOTS_H
#define BE_REPORT_SECTIONS_SWEEP_PLOTS_H

#include "report/section.h"

/* Its curves: time and, unless time_only, speed-up, overhead and a hybrid's split. */
void be_plot_sweep(const be_judgements *judgements, be_section *section, bool time_only);

#endif
