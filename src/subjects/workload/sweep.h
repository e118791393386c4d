/* Asks the search where each config crosses serial. */
#ifndef BE_SUBJECTS_WORKLOAD_SWEEP_H
#define BE_SUBJECTS_WORKLOAD_SWEEP_H

#include "subjects/workload/explore.h"

typedef struct be_sweep {
    const be_problem *problem;
    be_list sizes;
    be_configs configs; /* the first is serial */
    bool own_sizes;     /* nobody asked for these sizes, so a short budget may have fewer */
    bool every_size;    /* go through the whole grid even if the budget runs out */
} be_sweep;

/* Does one process's part; see be_explore. */
be_status be_sweep_run(be_bench *bench, be_sweep *sweep, be_error *error);

#endif
