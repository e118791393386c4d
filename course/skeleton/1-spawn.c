/* Stage 1: new threads for each call. So far, this runs every item on the calling thread. */
#include "pool.h"

#include <pthread.h>
#include <stdlib.h>

struct pool {
    unsigned threads;
};

pool *pool_create(unsigned threads) {
    pool *p = malloc(sizeof *p);
    if (p)
        p->threads = threads;
    return p;
}

void pool_for(pool *p, size_t count, pool_fn *fn, void *context) {
    (void)p;
    fn(context, 0, count);
}

void pool_destroy(pool *p) {
    free(p);
}
