/* How to schedule a task. An executor knows no workload by name. */
#ifndef BE_EXEC_EXECUTOR_H
#define BE_EXEC_EXECUTOR_H

#include "exec/split.h"

typedef enum be_phase {
    BE_PHASE_CREATE,
    BE_PHASE_WAKE,
    BE_PHASE_COMPUTE,
    BE_PHASE_JOIN,
    BE_PHASE_STARTUP,
    BE_PHASE_ALLOCATE,
    BE_PHASE_PIN,
    BE_PHASE_COPY_IN,
    BE_PHASE_KERNEL,
    BE_PHASE_COPY_OUT,
    BE_PHASES
} be_phase;

typedef struct be_phases {
    double ns[BE_PHASES];
} be_phases;

typedef enum be_memory {
    BE_MEMORY_PINNED,
    BE_MEMORY_PAGEABLE, /* staged through pinned buffers by a pool */
    BE_MEMORY_PLAIN,    /* pageable, and left to cudaMemcpyAsync */
    BE_MEMORY_KINDS
} be_memory;

/* How a pool waits between calls. */
typedef enum be_wait { BE_WAIT_DEFAULT, BE_WAIT_SPIN, BE_WAIT_SLEEP, BE_WAITS } be_wait;

extern const char *const be_wait_names[BE_WAITS];
extern const char *const be_phase_names[BE_PHASES];
extern const char *const be_memory_names[BE_MEMORY_KINDS];

typedef struct be_executor be_executor;

/* One way to run. Fields that the executor has no use for are zero; threads is then 1. */
typedef struct be_config {
    const be_executor *executor;
    unsigned threads, streams;
    be_pin pin;
    be_memory memory;
    uint64_t chunk; /* items; 0 leaves the cut to the executor */
    be_wait wait;
} be_config;

/* A configuration, ready to run on a task. */
typedef struct be_runner {
    be_task *task;
    be_config config;
    be_split split;
    be_pool *pool;                  /* entered around calls, if there is one */
    be_phases one_off;              /* what is paid once and not on every call */
    const char *shortcut;           /* how it saves CUDA calls, if it does */
    double gpu_units, shared_units; /* over all calls that the CPU and the GPU shared */
    void *state;                    /* the executor's own; freed with the runner */
} be_runner;

typedef be_status be_runner_fn(be_runner *runner, be_error *error);

struct be_executor {
    const char *name;
    const char *summary;
    const char *phrase; /* names it in a sentence; # stands for its threads or streams */
    const char *colour; /* in every plot; from Okabe and Ito's colour-blind-safe palette */
    bool threaded;      /* takes a thread count */
    bool pins;          /* takes a placement */
    bool streamed;      /* takes a stream count and a kind of memory */
    bool stages;        /* takes threads and a placement too, if its memory is pageable */
    bool on_gpu;
    bool fresh; /* has no run: each profile is a whole, checked call in a new process */

    /* If set, it has none of the other functions: it names the configuration that runs instead. */
    be_status (*resolve)(const be_task *task, be_config *config, be_error *error);
    be_status (*admit)(const be_task *task, be_error *error); /* optional: may decline a task */
    be_runner_fn *open;
    be_runner_fn *enter; /* optional: gets ready after another runner has used the task */
    be_runner_fn *run;
    void (*leave)(be_runner *runner); /* optional: lets go of what another runner may change */
    be_runner_fn *collect; /* optional: brings to the host an answer that run leaves elsewhere */
    void (*poison)(be_runner *runner); /* optional: spoils buffers of its own */
    void (*close)(be_runner *runner);  /* optional: releases what its state holds */
                                       /* One call with clocks inside. It adds to phases. */
    be_status (*profile)(be_runner *runner, be_phases *phases, be_error *error);
};

extern const be_executor be_executor_serial, be_executor_spawn, be_executor_pool, be_executor_gpu,
    be_executor_gpu_resident, be_executor_gpu_cold, be_executor_hybrid, be_executor_auto;

/* Whether it computes on the CPU and on the GPU at once. */
static inline bool be_executor_shares(const be_executor *executor) {
    return executor->threaded && executor->on_gpu;
}

/* Whether it is sure to leave the GPU alone. */
static inline bool be_executor_is_cpu(const be_executor *executor) {
    return !executor->on_gpu && !executor->resolve;
}

/* Ends with NULL. */
extern const be_executor *const be_executors[];

/* NULL if there is none of that name. */
const be_executor *be_executor_find(const char *name);

/* The same configuration without the settings that its executor ignores. */
be_config be_config_trim(be_config config);

be_status be_config_of_choice(const be_choice *choice, be_config *config, be_error *error);

/* "serial", "pool of 8", "gpu, 4 streams, pageable". */
be_text be_config_label(const be_config *config);

/* "serial", "a pool of 8", "the GPU on 4 streams from pageable memory". */
be_text be_config_phrase(const be_config *config);

double be_phases_total(const be_phases *phases);

#endif
