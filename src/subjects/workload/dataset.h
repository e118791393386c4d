/* The harness as a caller: a problem's buffers at one size, filled. All plans of a race share one.
 */
#ifndef BE_SUBJECTS_WORKLOAD_DATASET_H
#define BE_SUBJECTS_WORKLOAD_DATASET_H

#include "base/parse.h"
#include "harness/process/shared_state.h"
#include "runtime/plan.h"

/* Receives a job whose outputs have just passed their check. */
typedef struct be_delivery {
    be_status (*deliver)(const be_storage *storage, const void *context, be_error *error);
    const void *context;
} be_delivery;

typedef struct be_dataset {
    be_storage storage; /* its job has the buffers and the result */
    be_problem problem;
    char *memory;    /* the inputs and outputs */
    char *originals; /* the in-place buffers as they were filled, at the same offsets; or NULL */
    char
        *line_starts; /* the first byte of each cache line of the inputs; NULL until it is needed */
    be_plan serial;
    be_pool *helpers; /* for work off the clock; NULL: the calling thread does it */
    bool set_up, locked, on_device;
    bool has_other_callers; /* other callers are at work beside its own */
    bool foreign;           /* a plug-in's, so it is also seen to leave its inputs alone */
    uint64_t input_digests[BE_MAX_BUFFERS];
    bool threaded; /* the workload runs threads of its own, so its caller is never pinned */
    int (*pause_openmp)(int kind); /* of the OpenMP runtime that it links; or NULL */
    double lock_ns, reference_ns;

    be_answers right;     /* digests of outputs that passed the check */
    be_delivery delivery; /* made once */
} be_dataset;

static inline be_dataset *be_dataset_of(const be_plan *plan) {
    return (be_dataset *)plan->storage;
}

/* Moves a size to the one that the workload would make of it. */
be_status be_round_size(const be_problem *problem, uint64_t *size, be_error *error);

/* Allocates nothing. No plan on it may have more be_config_workers than `workers`. */
be_status be_dataset_lay_out(be_dataset *data, be_rig *rig, const be_problem *problem,
                             uint64_t size, unsigned workers, be_error *error);

/* Allocates and fills it, or says with BE_UNAVAILABLE that it does not fit. Each page is first
 * touched by the thread that owns it in a pool of this shape. */
be_status be_dataset_open(be_dataset *data, unsigned threads, be_pin pin, be_error *error);

/* Safe after any call to be_dataset_lay_out. */
void be_dataset_close(be_dataset *data);

/* Of one of a plug-in's inputs, which must not change; 0 for any other buffer. */
uint64_t be_dataset_digest_input(const be_dataset *data, unsigned buffer);

/* One serial call, off the clock. */
void be_dataset_call(be_dataset *data);

/* Shares [0, count) among the helpers, and puts them back to sleep. */
void be_dataset_help(const be_dataset *data, uint64_t count, be_pool_fn *fn, void *context);

/* Ends the spinning of any threads that the workload has started from the calling one. */
void be_dataset_rest(const be_dataset *data);

/* Puts the in-place buffers back as they were filled. If the plan has threads that last, each
 * copies its own parts, and so keeps them in its cache as a call would have left them. */
void be_dataset_restore(const be_plan *plan);

/* Page-locks or unlocks the inputs and outputs where they lie, so that no second copy is needed. */
be_status be_dataset_lock(be_dataset *data, bool locked, be_error *error);

#endif
