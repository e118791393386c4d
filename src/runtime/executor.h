/* How to schedule a workload. An executor knows no workload by name. Code that works with any
 * executor goes by its traits and calls its functions. */
#ifndef BE_RUNTIME_EXECUTOR_H
#define BE_RUNTIME_EXECUTOR_H

#include "runtime/config.h"
#include "runtime/phases.h"

#include <breakeven/plan.h>

enum {
    BE_TAKES_THREADS = 1 << 0,
    BE_TAKES_PLACEMENT = 1 << 1,
    BE_TAKES_STREAMS = 1 << 2, /* and a kind of memory */
    BE_TAKES_CHUNK = 1 << 3,
    BE_TAKES_WAIT = 1 << 4,
    BE_TAKES_LAUNCH = 1 << 5,
    BE_NEEDS_GPU = 1 << 6,
    BE_FOREIGN_THREADS = 1 << 7, /* they are another runtime's, and no profile picks it */
    BE_WIDEST_ONLY = 1 << 8,     /* unless counts are asked for, it gets only the most threads */

    BE_ON_PLACED_THREADS = BE_TAKES_THREADS | BE_TAKES_PLACEMENT,
    BE_ON_BOTH = BE_TAKES_THREADS | BE_NEEDS_GPU /* the CPU and the GPU compute at once */
};

enum { BE_DEFAULT_STREAMS = 4 };

typedef be_status be_plan_fn(be_plan *plan, be_error *error);

typedef struct be_executor {
    const char *name;
    const char *summary;
    const char *phrase; /* names it in a sentence; # stands for its threads or streams */
    const char *colour; /* in every plot; mostly from Okabe and Ito's colour-blind-safe palette */
    unsigned traits;
    unsigned streams[2]; /* the counts worth a sweep; the first is its usual one */
    unsigned tunes;      /* the settings beyond counts that are worth varying, as BE_TAKES_ bits */
    /* What it does with pageable buffers, if it takes streams. */
    be_memory pageable;

    be_plan_fn *admit; /* optional: may decline a plan that has only its storage's layout yet */
    be_plan_fn *open;
    be_plan_fn *run;
    /* One call with clocks inside. It adds to phases. */
    be_status (*time_phases)(be_plan *plan, be_phases *phases, be_error *error);
    /* Optional: has its threads call fn over the numbers of the plan's parts, and waits for them.
     * There may be numbers to spare. Work of the harness's own counts as the pass after the last.
     * See runtime/passes.h. */
    void (*fork_join)(const be_plan *plan, unsigned pass, be_pool_fn *fn, void *context);
    /* Optional, around the harness's samples: brings its threads to where a running program has
     * them, and stops their spinning. */
    void (*enter)(be_plan *plan);
    void (*leave)(be_plan *plan);
    /* Optional: the thread count that the environment asks for, or 0. */
    unsigned (*usual_threads)(void);
    void (*close)(be_plan *plan); /* optional: releases what its state holds */

    /* In place of all the above: returns the config that runs for it. */
    const be_config *(*pick)(const be_tuning *tuning, uint64_t size);
    /* In place of run and time_phases: the only call of a process that has not used CUDA. */
    be_status (*first_call)(be_plan *plan, be_phases *phases, be_error *error);
    /* If its buffers are on the GPU: copies a host's inputs to there, or the outputs back. */
    be_status (*copy_buffers)(be_plan *plan, bool to_device, be_error *error);
    /* If it stands for a loop under a pragma: that pragma's schedule. Tunings advise on it. */
    be_text (*schedule)(const be_config *config);
} be_executor;

/* libbreakeven has only those that need no GPU. */
extern const be_executor be_executor_serial, be_executor_spawn, be_executor_pool,
    be_executor_openmp, be_executor_tbb, be_executor_gpu, be_executor_gpu_resident,
    be_executor_gpu_cold, be_executor_hybrid, be_executor_auto;

/* Ends with NULL. The first is the baseline of every race. */
extern const be_executor *const be_executors[];

/* NULL if there is none of that name. */
const be_executor *be_executor_find(const char *name);

/* The same, but BE_INVALID with the names that there are. */
be_status be_executor_parse(const char *name, const be_executor **executor, be_error *error);

/* For a config without an executor, or with one that this build lacks, a row that only has a
 * colour. Its traits are then read off its settings. */
const be_executor *be_executor_of(const be_config *config);
unsigned be_config_traits(const be_config *config);

static inline bool be_config_has(const be_config *config, unsigned traits) {
    return (be_config_traits(config) & traits) == traits;
}

static inline bool be_config_is(const be_config *config, const be_executor *executor) {
    return be_executor_of(config) == executor;
}

/* Whether it is sure to leave the GPU alone. */
static inline bool be_config_is_cpu(const be_config *config) {
    return !be_config_has(config, BE_NEEDS_GPU) && !be_executor_of(config)->pick;
}

static inline bool be_config_is_resident(const be_config *config) {
    return be_executor_of(config)->copy_buffers != NULL;
}

/* Whether a program can choose it for a call on data in host memory. */
static inline bool be_runs_on_host_data(const be_executor *executor) {
    return !executor->pick && !executor->first_call && !executor->copy_buffers;
}

/* The same, on breakeven's own threads and streams: what a profile may pick. */
static inline bool be_is_offered(const be_executor *executor) {
    return be_runs_on_host_data(executor) && !(executor->traits & BE_FOREIGN_THREADS);
}

/* Whether its calls count on the caller's buffers being page-locked. */
static inline bool be_config_locks(const be_config *config) {
    return be_config_has(config, BE_TAKES_STREAMS) && be_memory_of(config) == BE_MEMORY_LOCKED;
}

/* How many worker numbers its ranges can have. Streams come first, and then threads beside them. */
static inline unsigned be_config_workers(const be_config *config) {
    return be_config_has(config, BE_ON_BOTH) ? config->streams + config->threads
                                             : BE_MAX(config->threads, config->streams);
}

/* The most threads that it gets unless a count is asked for. */
static inline unsigned be_usual_width(const be_executor *executor, unsigned usable_cpus) {
    const unsigned asked = executor->usual_threads ? executor->usual_threads() : 0;
    return asked ? asked : BE_MIN(usable_cpus, BE_POOL_MAX_THREADS);
}

/* A config of this executor, with those of the settings that it takes. Its strings are static. */
be_config be_config_for(const be_executor *executor, be_config settings);

#define BE_CONFIG(executor, ...) be_config_for(executor, (be_config){__VA_ARGS__})

#endif
