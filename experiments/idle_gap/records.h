/* What does a pause between calls do to a pool that spins, one that sleeps, and the default? */
#ifndef BE_EXPERIMENTS_IDLE_GAP_RECORDS_H
#define BE_EXPERIMENTS_IDLE_GAP_RECORDS_H

#include "experiments/roles.h"

be_measurer be_measure_idle_gap;
be_presenter be_present_idle_gap;

#endif
