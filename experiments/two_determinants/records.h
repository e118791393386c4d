/* Two determinants on a thread each: what does that cost, and what does a careless timer show? */
#ifndef BE_EXPERIMENTS_TWO_DETERMINANTS_RECORDS_H
#define BE_EXPERIMENTS_TWO_DETERMINANTS_RECORDS_H

#include "experiments/roles.h"

static const char timer_group[] = "timer";
static const char *const timer_labels[] = {
    "nothing between the timer's reads", "1000 pairs, results unused", "1000 pairs, results used"};

be_measurer be_measure_two_determinants;
be_presenter be_present_two_determinants;

#endif
