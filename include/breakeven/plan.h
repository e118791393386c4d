/* Runs a workload on your own memory, in just the way that breakeven times it.
 *
 *     be_plan_options options = BE_PLAN_OPTIONS_INIT;
 *     options.executor = "pool";
 *     be_plan_create(&workload, size, &options, &plan, &error);
 *     be_plan_run(plan, buffers, result, &error);
 *     be_plan_destroy(plan);
 *
 * Any number of threads may create, run and destroy plans at once, one plan a thread. Each plan has
 * its own threads, scratch, streams and device memory. They share only the tuning, which is never
 * written; the CUDA context, with its hardware queues; and whatever the workload's state and
 * globals hold.
 *
 * libbreakeven has the CPU executors. For those that use a GPU, link libbreakeven-gpu in its place.
 * Neither sets a signal handler or an alarm, prints or exits. The "openmp" and "tbb" executors
 * run on those runtimes, which may do so on a bad setting or for want of threads. */
#ifndef BREAKEVEN_PLAN_H
#define BREAKEVEN_PLAN_H

#include <breakeven/profile.h>
#include <breakeven/workload.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct be_plan be_plan;

/* Start from BE_PLAN_OPTIONS_INIT: struct_size lets later releases add fields. An executor ignores
 * the settings that it has no use for. */
typedef struct be_plan_options {
    size_t struct_size;
    const char *executor; /* see `breakeven list`; NULL: the tuning's pick, or else serial */
    unsigned threads;     /* the caller included; 0: one for each usable CPU. It may be more */
    unsigned streams;     /* 0: the executor's usual count */
    /* Picks the executor and its settings. Where this program cannot have the pick, for want of a
     * GPU or of page-locked memory, it gets the fastest config that it can have. If its profile has
     * an entry that suits the params, the cache and the device better, that is used. */
    const be_tuning *tuning;
    void *state;          /* becomes be_job.state */
    const double *params; /* in the order of be_workload.params; NULL: their presets */
    be_pin pin;
    uint64_t chunk; /* as in be_choice */
    /* What a GPU copies from: "pageable" (or NULL) for ordinary memory, "pinned" if you have
     * page-locked the buffers, or "pageable-plain" to leave ordinary memory to cudaMemcpyAsync. */
    const char *memory;
    /* With a tuning: "fresh" if you write the input before each call and read the output after it,
     * "warm" if you only call again, or "cold". NULL: as the tuning was made. */
    const char *cache;
    /* If several threads each have a plan: how many do, and which of them this one is, from 0. Its
     * threads then keep to that share of the CPUs, and a tuning must be for so many callers. */
    unsigned callers, caller;
    const char *wait; /* as in be_choice; NULL: "default" */
    /* "default" (or NULL): the first calls try out mapped memory, and with may_record also graphs,
     * where those are safe. "plain" uses neither. "graph" replays the whole call, on any number of
     * streams; "pinned" buffers must then stay page-locked until the plan is destroyed. With a
     * tuning, "graph" only allows such a pick. */
    const char *launch;
    /* A call of "gpu-resident" comes after all that you have launched on this cudaStream_t. NULL is
     * the legacy default stream, which stands for every stream but the non-blocking ones. */
    void *stream;
    /* A promise, which saves each such call two of CUDA's: its inputs are already finished. */
    bool inputs_ready;
    /* A promise, which launch = "graph" makes too: no other thread calls cudaDeviceSynchronize
     * during a call. That would fail if the call is recording a graph. */
    bool may_record;
} be_plan_options;

#define BE_PLAN_OPTIONS_INIT                                                                       \
    {                                                                                              \
        sizeof(be_plan_options), NULL, 0, 0, NULL, NULL, NULL, BE_PIN_COMPACT, 0, NULL, NULL, 0,   \
            0, NULL, NULL, NULL, false, false                                                      \
    }

/* Pays the one-off costs: threads, scratch, device memory. options may be NULL. The plan keeps
 * nothing of the arguments but the workload's functions and strings, and the state. It calls the
 * workload's plan, and never its setup, generate, check or teardown.
 *
 * BE_INVALID: an argument is NULL or makes no sense, the workload would round this size, or the
 * tuning is for another workload, machine, device, cache, callers or parameters, or its plug-in has
 * been rebuilt since. BE_UNAVAILABLE: the executor cannot run this here, as without a GPU.
 *
 * A GPU plan uses the calling thread's current CUDA device, which must be current in each call. */
be_status be_plan_create(const be_workload *workload, uint64_t size, const be_plan_options *options,
                         be_plan **plan, be_error *error);

/* Makes one call, and returns when the answer is there. One thread at a time may use a plan.
 *
 * buffers: [i] is the workload's buffer i, for each input, output and in-place buffer; the other
 *          entries are not read. They need only their type's alignment, and may differ on every
 *          call. The library touches no byte outside them, so a workload that reads into
 *          BE_SLACK_BYTES needs that room from you. For "gpu-resident" they are device memory.
 * result:  for a workload with merge, its partial_bytes (BE_PARTIAL_BYTES if that is 0), which are
 *          zeroed and then merged into. Otherwise it is not used.
 *
 * The units are cut at the same places whoever runs them, so equal inputs give equal bits. Only
 * "hybrid" differs, since a range may fall to the CPU in one call and to the GPU in the next.
 *
 * After a failure the outputs are undefined, and nothing is still running. */
be_status be_plan_run(be_plan *plan, void *const *buffers, void *result, be_error *error);

/* What the plan runs with, for as long as it lives. NULL for NULL. */
const be_choice *be_plan_config(const be_plan *plan);

/* NULL is ignored. */
void be_plan_destroy(be_plan *plan);

#ifdef __cplusplus
}
#endif

#endif
