/* Stage 1: each call creates a thread for each share but its own. */
#include "pool.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct share {
    pthread_t thread;
    pool_fn *fn;
    void *context;
    size_t begin, end;
} share;

struct pool {
    unsigned threads;
    share shares[];
};

pool *pool_create(unsigned threads) {
    pool *p = malloc(sizeof *p + threads * sizeof *p->shares);
    if (p)
        p->threads = threads;
    return p;
}

static void *run_share(void *argument) {
    const share *own = argument;
    own->fn(own->context, own->begin, own->end);
    return NULL;
}

void pool_for(pool *p, size_t count, pool_fn *fn, void *context) {
    for (unsigned i = 1; i < p->threads; i++) {
        p->shares[i] = (share){.fn = fn,
                               .context = context,
                               .begin = count * i / p->threads,
                               .end = count * (i + 1) / p->threads};
        if (pthread_create(&p->shares[i].thread, NULL, run_share, &p->shares[i]) != 0)
            abort();
    }
    fn(context, 0, count / p->threads);
    for (unsigned i = 1; i < p->threads; i++)
        pthread_join(p->shares[i].thread, NULL);
}

void pool_destroy(pool *p) {
    free(p);
}
