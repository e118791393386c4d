/* What does each step towards parallel work cost, from a clock read to a CUDA context? */
#ifndef BE_EXPERIMENTS_OVERHEADS_RECORDS_H
#define BE_EXPERIMENTS_OVERHEADS_RECORDS_H

#include "experiments/roles.h"

static const char yardstick_group[] = "yardstick", context_label[] = "start the CUDA context";

be_measurer be_measure_overheads;
be_presenter be_present_overheads;

#endif
