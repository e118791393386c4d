/* How many streams, with what size of chunk, from which kind of memory? */
#ifndef BE_EXPERIMENTS_STREAMS_RECORDS_H
#define BE_EXPERIMENTS_STREAMS_RECORDS_H

#include "experiments/roles.h"

be_measurer be_measure_streams;
be_presenter be_present_streams;

#endif
