/* CUDA's start-up, step by step, in a fresh process for every sample. */
#ifndef BE_EXPERIMENTS_COLD_START_H
#define BE_EXPERIMENTS_COLD_START_H

#include "experiments/laps.h"

enum {
    BE_LAP_DRIVER,
    BE_LAP_CONTEXT,
    BE_LAP_ALLOCATION,
    BE_LAP_LAUNCH,
    BE_LAP_TEARDOWN,
    BE_LAP_TOTAL,
    BE_LAPS
};

extern const char *const be_lap_names[BE_LAPS];

typedef struct be_cold_start {
    be_gpu *gpu;                  /* not started in this process */
    const char *variable, *value; /* set in the child's environment; may be NULL */
    be_laps laps;
} be_cold_start;

/* Its samples are the driver and the context together. */
be_contender be_cold_start_contender(be_cold_start *start);

#endif
