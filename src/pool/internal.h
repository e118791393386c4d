/* The pool's memory, laid out so that each cache line has one writer. */
#ifndef BE_POOL_INTERNAL_H
#define BE_POOL_INTERNAL_H

#include "machine/placement.h"

#include <stdalign.h>
#include <stdatomic.h>

typedef struct be_order {
    be_pool_fn *fn; /* NULL: exit */
    void *context;
    uint64_t begin, end; /* the worker's own share, or the whole range if chunk is set */
    uint64_t chunk;
    int64_t spin_ns; /* how long to spin for the next order */
} be_order;

/* A fork and join moves one line out to each worker, and one line back. */
typedef struct be_worker {
    /* Written by the caller. */
    alignas(BE_LINE_BYTES) atomic_uint posted;
    be_order order;

    /* Written by the worker. */
    alignas(BE_LINE_BYTES) atomic_uint finished;
    alignas(BE_LINE_BYTES) atomic_bool asleep;

    /* The caller's own copy of `posted`: the worker's spinning keeps taking that line away. */
    alignas(BE_LINE_BYTES) unsigned ticket;
    unsigned index;
    be_pool *pool;
    pthread_t thread;
} be_worker;

_Static_assert(offsetof(be_worker, order) + sizeof(be_order) <= 64,
               "an order must arrive in the line that announces it");

struct be_pool {
    /* Touched only by callers. */
    alignas(BE_LINE_BYTES) atomic_bool busy;
    unsigned threads, usable_cpus;
    int64_t spin_ns;
    bool pinned, binds_caller, entered;
    unsigned caller_cpu;
    pthread_t caller;
    be_mask caller_mask;

    /* Written only around sleeping, so reading them is nearly free. */
    alignas(BE_LINE_BYTES) atomic_uint work_bell;
    atomic_uint done_bell;
    atomic_bool caller_asleep;

    alignas(BE_LINE_BYTES) atomic_uint_least64_t next_chunk;

    be_worker workers[]; /* [0] stands for the caller, and is unused */
};

void *be_worker_main(void *argument);

/* Gives workers 1 to threads - 1 the same order, and waits for them. */
void be_pool_broadcast(be_pool *pool, unsigned threads, be_order order);

#endif
