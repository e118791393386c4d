/* Races what a process does once, such as starting CUDA, with a new process for every sample. */
#ifndef BE_HARNESS_START_UP_H
#define BE_HARNESS_START_UP_H

#include "harness/bench.h"

#define BE_TOO_FEW_START_UPS "fresh CUDA processes take too long for this budget; raise --budget"

typedef struct be_start_up {
    /* Runs in the process, and takes every reading but the exit's and the total. */
    be_status (*body)(void *context, size_t group, double *laps_ns, be_error *error);
    void *context;
    const char *const *groups; /* in order of interest: those beyond the budget are skipped */
    size_t group_count;
    const char *const *laps;
    size_t lap_count;
    size_t exit_lap;     /* the process's end. The next is the sum of those up to here */
    be_measurement like; /* what each lap of each group is recorded as */
} be_start_up;

/* This process must not have used CUDA. */
be_status be_race_start_ups(be_bench *bench, const be_start_up *what, double budget_ns,
                            be_error *error);

#endif
