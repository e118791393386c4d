/* Who is fastest at each size, as the work for each byte grows? */
#ifndef BE_EXPERIMENTS_WINNERS_RECORDS_H
#define BE_EXPERIMENTS_WINNERS_RECORDS_H

#include "experiments/roles.h"

be_measurer be_measure_winners;
be_presenter be_present_winners;

#endif
