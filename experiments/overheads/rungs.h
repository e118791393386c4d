/* The operations on the ladder of overheads, each as something the sampler can time. */
#ifndef BE_EXPERIMENTS_OVERHEADS_RUNGS_H
#define BE_EXPERIMENTS_OVERHEADS_RUNGS_H

#include "harness/bench.h"

enum { BE_SMALL_COPY_BYTES = 4 << 10, BE_BLOCK_BYTES = 64 << 20 };

/* What the operations work on. */
typedef struct be_props {
    be_rig *rig;
    be_pool_options pool_options;
    be_pool *pool;
    void *graph, *small_host, *small_device, *block;
} be_props;

typedef struct be_rung {
    const char *label;        /* # stands for the pool's size */
    const be_executor *payer; /* the executor that has this cost */
    be_timed timed;           /* self is set to the props */
} be_rung;

/* Both end with a NULL label. */
extern const be_rung be_cpu_rungs[], be_gpu_rungs[];

be_status be_gpu_props_open(be_props *props, be_error *error);
void be_gpu_props_close(be_props *props);

#endif
