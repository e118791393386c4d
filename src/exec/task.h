/* A problem at one size, with its data in memory. Every executor in a race shares one task. */
#ifndef BE_EXEC_TASK_H
#define BE_EXEC_TASK_H

#include "exec/problem.h"
#include "gpu/gpu.h"
#include "pool/pool.h"

#include <stdalign.h>

enum {
    BE_MAX_PARTS = BE_POOL_MAX_THREADS,
    BE_POISON = 0xfe /* an implausible byte, integer, float and double alike */
};

/* The hardware that tasks run on. */
typedef struct be_rig {
    be_machine machine;
    be_gpu gpu;
} be_rig;

typedef struct be_partial {
    alignas(BE_LINE_BYTES) unsigned char bytes[BE_PARTIAL_BYTES];
} be_partial;

/* The task's buffers on the GPU, at the same offsets as on the host. */
typedef struct be_mirror {
    char *memory;

    be_partial *partials; /* in host memory that kernels write directly */
    char *staging;        /* pinned; every stage of the task uses it, one at a time */
    bool ready, inputs_present, host_pinned;
    double allocate_ns, pin_ns, staging_ns;
} be_mirror;

typedef struct be_task be_task;

/* Receives a task whose outputs have just passed their check. */
typedef struct be_delivery {
    be_status (*deliver)(const be_task *task, const void *context, be_error *error);
    const void *context;
} be_delivery;

struct be_task {
    be_partial result;
    be_job job;
    const be_workload *workload;
    const be_tuning *tuning;
    be_rig *rig;

    /* One mapping holds the buffers in the order of their roles. */
    uint64_t offsets[BE_MAX_BUFFERS], bytes[BE_MAX_BUFFERS];
    uint64_t copied_bytes, host_bytes,
        device_bytes; /* up to the last output, scratch, any buffer */
    uint64_t input_bytes, output_bytes;
    char *memory;
    be_partial *partials;
    be_mirror mirror;

    be_pool *helpers; /* for work off the clock; NULL: the calling thread does it */
    bool set_up;
    uint64_t right_answers[8]; /* digests of outputs that passed the check */
    unsigned right_count;
    be_delivery delivery; /* made once */
};

/* Lays the task out, and allocates nothing. The workload may round the size: see job.size. */
be_status be_task_plan(be_task *task, be_rig *rig, const be_problem *problem, uint64_t size,
                       be_error *error);

/* Allocates and fills a planned task, or says with BE_UNAVAILABLE that it does not fit. Each page
 * is first touched by the thread that owns it in a pool of this shape. */
be_status be_task_open(be_task *task, unsigned threads, be_pin pin, be_error *error);

/* Safe after any call to be_task_plan. */
void be_task_close(be_task *task);

/* Shares [0, count) among the helpers, and puts them back to sleep. */
void be_task_help(const be_task *task, uint64_t count, be_pool_fn *fn, void *context);

/* The bytes of a buffer that units [begin, end) read or write. */
be_span be_task_span(const be_task *task, unsigned buffer, uint64_t begin, uint64_t end);

#endif
