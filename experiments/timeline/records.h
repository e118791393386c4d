/* What does each thread and each stream do, and when? */
#ifndef BE_EXPERIMENTS_TIMELINE_RECORDS_H
#define BE_EXPERIMENTS_TIMELINE_RECORDS_H

#include "experiments/roles.h"

enum { BE_TRACED_THREADS = 8, BE_TRACED_CHUNKS = 8 };

be_measurer be_measure_timeline;
be_presenter be_present_timeline;

#endif
