#ifndef BE_REPORT_SECTIONS_SWEEP_H
#define BE_REPORT_SECTIONS_SWEEP_H

#include "report/sections/verdicts.h"

/* A sweep's verdicts, its plots, its cost models and its phases. */
void be_present_sweep(be_section *section);

#endif
