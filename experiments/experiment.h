/* One question: how to measure it, and how to present what was measured. */
#ifndef BE_EXPERIMENTS_EXPERIMENT_H
#define BE_EXPERIMENTS_EXPERIMENT_H

#include "experiments/roles.h"
#include "harness/bench.h"

/* Default budgets. What they leave of 3 minutes and of 30 s is for drawing and for overruns. */
enum { BE_SUITE_SECONDS = 177, BE_QUICK_SECONDS = 27 };

typedef struct be_experiment {
    const char *name;
    const char *question;
    const char *items; /* what its sizes count, if not its workload's items */
    unsigned seconds;  /* its share of the budget */
    bool needs_gpu;
    bool on_request; /* no part of a full run */
    bool cpu_only;
    bool once; /* one process measures it all, and not several in turn */
    const be_workload
        *workload; /* set if it is the sweep of a workload, which needs no functions */
    /* The parameter that makes it the classic case. It and `items` hold unless the user gives the
     * workload an input or a parameter. */
    const char *classic;
    be_measurer *measure;
    be_presenter *present;
} be_experiment;

/* In running order: the sweeps come last, since they can best adapt to the time that is left. Ends
 * with a NULL name. */
extern const be_experiment be_experiments[];

/* NULL if there is none of that name. */
const be_experiment *be_experiment_find(const char *name);

be_status be_measure_sweep(const be_problem *problem, be_bench *bench, be_error *error);

/* Presents any study, by its kind. */
be_presenter be_present_study;

#endif
