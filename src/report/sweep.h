#ifndef BE_REPORT_SWEEP_H
#define BE_REPORT_SWEEP_H

#include "report/section.h"

/* A sweep's verdicts, its three plots, its cost models and its phases. */
void be_present_sweep(be_section *section);

#endif
