#ifndef BE_REPORT_SWEEP_H
#define BE_REPORT_SWEEP_H

#include "report/verdicts.h"

/* A sweep's verdicts, its plots, its cost models and its phases. */
void be_present_sweep(be_section *section);

/* Only the plot of time against size. */
void be_plot_sweep_time(const be_judgements *judgements, be_section *section);

#endif
