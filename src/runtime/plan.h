/* A plan from the inside: what the executors and the harness see of it. */
#ifndef BE_RUNTIME_PLAN_H
#define BE_RUNTIME_PLAN_H

#include "runtime/executor.h"
#include "runtime/split.h"

#include <string.h>

struct be_plan {
    be_storage *storage;
    const be_executor *executor;
    void **buffers; /* where the caller's pointers go: the job's buffers, or else device_buffers */
    be_split split;
    char *partials; /* one for each part that the CPU may run, and a line of slack */
    size_t partial_stride;
    void *state; /* the executor's own; freed with the plan */
    void *team;  /* what its fork_join needs, if that is not the pool */
    be_pool *pool;
    be_config config; /* as it runs: a chunk may have been enlarged */

    void *device_buffers[BE_MAX_BUFFERS];
    bool follows; /* its calls come after the caller's work on this stream */
    void *callers_stream;
    char *gpu_partials; /* in host memory that kernels write directly */

    be_phases one_off;              /* what is paid once and not on every call */
    bool settling;                  /* its calls are still trying out shortcuts */
    const char *shortcut;           /* how it saves CUDA calls, if it does */
    const char *runtime;            /* whose threads it runs on, if they are not breakeven's */
    double gpu_units, shared_units; /* over all calls that the CPU and the GPU shared */
};

/* BE_UNAVAILABLE, with the reason, if the config cannot run on storage of this layout. */
be_status be_plan_admit(be_storage *storage, const be_config *config, be_error *error);

/* Close the plan whether or not this succeeds. Closing one that is all zeros does nothing. */
be_status be_plan_open(be_plan *plan, be_storage *storage, const be_config *config,
                       be_error *error);
void be_plan_close(be_plan *plan);

/* For executors: gives the plan a pool of its config, and counts it as a one-off cost. */
be_status be_plan_add_pool(be_plan *plan, be_error *error);

/* For executors: cuts the job into config.chunk items a part, or else into `parts`. With `finely`
 * each of those is cut again, so that threads can help each other. */
be_status be_plan_split(be_plan *plan, uint64_t parts, bool finely, be_error *error);

/* Those of [begin, end) that the split has. */
static inline void be_run_parts(const be_plan *plan, unsigned pass, uint64_t begin, uint64_t end,
                                unsigned worker) {
    const be_storage *storage = plan->storage;
    be_range range = {
        .job = &storage->job, .buffers = storage->job.buffers, .pass = pass, .worker = worker};
    for (uint64_t part = begin; part < BE_MIN(end, plan->split.parts); part++) {
        range.begin = plan->split.bounds[part];
        range.end = plan->split.bounds[part + 1];
        range.partial = plan->partials + part * plan->partial_stride;
        storage->workload->range(&range);
    }
}

static inline void be_run_part(const be_plan *plan, unsigned pass, uint64_t part, unsigned worker) {
    be_run_parts(plan, pass, part, part + 1, worker);
}

/* In the order of the parts, whoever ran them: that is what makes a result repeat bit for bit. */
static inline void be_merge_parts(const be_plan *plan, const char *partials, unsigned parts) {
    const be_workload *workload = plan->storage->workload;
    if (!workload->merge)
        return;
    void *result = plan->storage->job.result;
    /* The usual size is a constant, which makes this a few stores and no call. */
    if (workload->partial_bytes == BE_PARTIAL_BYTES)
        memset(result, 0, BE_PARTIAL_BYTES);
    else
        memset(result, 0, workload->partial_bytes);
    for (unsigned part = 0; part < parts; part++)
        workload->merge(result, partials + part * plan->partial_stride);
}

#endif
