/* OpenMP behind the students' interface, for their plots. */
#include "pool.h"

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

/* With UNEVEN, as schedule(dynamic) is for. */
void pool_for(pool *p, size_t count, pool_fn *fn, void *context) {
#ifdef UNEVEN
    const size_t parts = (size_t)64 * p->threads;
#pragma omp parallel for num_threads(p->threads) schedule(dynamic)
#else
    const size_t parts = p->threads;
#pragma omp parallel for num_threads(p->threads) schedule(static)
#endif
    for (size_t part = 0; part < parts; part++)
        fn(context, count * part / parts, count * (part + 1) / parts);
}

void pool_destroy(pool *p) {
    free(p);
}
