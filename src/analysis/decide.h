/* From a tuning's measured costs to decisions. */
#ifndef BE_ANALYSIS_DECIDE_H
#define BE_ANALYSIS_DECIDE_H

#include "profile/tuning.h"

/* Choices this near the best are as good, and the one that uses the least is taken. */
#define BE_AS_GOOD 1.05

/* Orders choices by what they occupy. The GPU counts for more than any number of threads. */
double be_resources(const be_choice *choice);

/* Fills in the tuning's ranges. */
void be_decide(be_tuning *tuning);

#endif
