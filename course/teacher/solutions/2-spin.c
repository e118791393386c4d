/* Stage 2: the workers spin until the number of the call changes. */
#include "pool.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

struct pool {
    unsigned threads;
    atomic_uint started, calls, unfinished;
    pool_fn *fn; /* NULL ends the workers */
    void *context;
    size_t count;
    pthread_t workers[];
};

static void run_share(const pool *p, unsigned i) {
    p->fn(p->context, p->count * i / p->threads, p->count * (i + 1) / p->threads);
}

static void *work(void *argument) {
    pool *p = argument;
    const unsigned number = 1 + atomic_fetch_add(&p->started, 1);
    for (unsigned seen = 0;; seen++) {
        /* Acquire: the job was written before the call was counted. */
        while (atomic_load_explicit(&p->calls, memory_order_acquire) == seen)
            continue;
        if (!p->fn)
            return NULL;
        run_share(p, number);
        atomic_fetch_sub_explicit(&p->unfinished, 1, memory_order_release);
    }
}

pool *pool_create(unsigned threads) {
    pool *p = calloc(1, sizeof *p + threads * sizeof *p->workers);
    if (!p)
        return NULL;
    p->threads = threads;
    for (unsigned i = 1; i < threads; i++)
        if (pthread_create(&p->workers[i], NULL, work, p) != 0)
            abort();
    return p;
}

void pool_for(pool *p, size_t count, pool_fn *fn, void *context) {
    p->fn = fn, p->context = context, p->count = count;
    atomic_store_explicit(&p->unfinished, p->threads - 1, memory_order_relaxed);
    atomic_fetch_add_explicit(&p->calls, 1, memory_order_release);
    run_share(p, 0);
    while (atomic_load_explicit(&p->unfinished, memory_order_acquire) > 0)
        continue;
}

void pool_destroy(pool *p) {
    p->fn = NULL;
    atomic_fetch_add_explicit(&p->calls, 1, memory_order_release);
    for (unsigned i = 1; i < p->threads; i++)
        pthread_join(p->workers[i], NULL);
    free(p);
}
