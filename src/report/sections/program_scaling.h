/* A command's figure against its thread count. */
#ifndef BE_REPORT_SECTIONS_PROGRAM_SCALING_H
#define BE_REPORT_SECTIONS_PROGRAM_SCALING_H

#include "report/section.h"

/* With `advises`, it marks the winner and fits Amdahl's law. */
void be_plot_scaling(be_section *section, const be_measurement *winner, bool advises);

#endif
