/* Several readings that each sample of one contender takes. */
#ifndef BE_EXPERIMENTS_LAPS_H
#define BE_EXPERIMENTS_LAPS_H

#include "measure/bench.h"

enum { BE_MAX_LAPS = 8 };

typedef struct be_laps {
    const char *const *names;
    size_t name_count, sample_count;
    double ns[BE_MAX_LAPS][BE_MAX_SAMPLES];
} be_laps;

/* Takes one reading for each name. */
void be_laps_add(be_laps *laps, const double *ns);

/* Records a measurement like this one under each name, or else the contender's failure. */
be_status be_laps_record(be_bench *bench, const be_laps *laps, be_contender contender,
                         be_measurement measurement, be_error *error);

#endif
