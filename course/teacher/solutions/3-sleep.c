/* Stage 3: the workers sleep until the number of the call changes. */
#include "pool.h"

#include <pthread.h>
#include <stdlib.h>

struct pool {
    unsigned threads;
    pthread_mutex_t mutex; /* guards the counts below, and the job while no call is running */
    pthread_cond_t has_work, is_done;
    unsigned started, calls, unfinished;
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
    pthread_mutex_lock(&p->mutex);
    const unsigned number = ++p->started;
    for (unsigned seen = 0;; seen++) {
        while (p->calls == seen)
            pthread_cond_wait(&p->has_work, &p->mutex);
        pthread_mutex_unlock(&p->mutex);
        if (!p->fn)
            return NULL;
        run_share(p, number);
        pthread_mutex_lock(&p->mutex);
        if (--p->unfinished == 0)
            pthread_cond_signal(&p->is_done);
    }
}

pool *pool_create(unsigned threads) {
    pool *p = calloc(1, sizeof *p + threads * sizeof *p->workers);
    if (!p)
        return NULL;
    p->threads = threads;
    pthread_mutex_init(&p->mutex, NULL);
    pthread_cond_init(&p->has_work, NULL);
    pthread_cond_init(&p->is_done, NULL);
    for (unsigned i = 1; i < threads; i++)
        if (pthread_create(&p->workers[i], NULL, work, p) != 0)
            abort();
    return p;
}

static void announce(pool *p, size_t count, pool_fn *fn, void *context) {
    pthread_mutex_lock(&p->mutex);
    p->fn = fn, p->context = context, p->count = count;
    p->unfinished = p->threads - 1;
    p->calls++;
    pthread_mutex_unlock(&p->mutex);
    pthread_cond_broadcast(&p->has_work);
}

void pool_for(pool *p, size_t count, pool_fn *fn, void *context) {
    announce(p, count, fn, context);
    run_share(p, 0);
    pthread_mutex_lock(&p->mutex);
    while (p->unfinished > 0)
        pthread_cond_wait(&p->is_done, &p->mutex);
    pthread_mutex_unlock(&p->mutex);
}

void pool_destroy(pool *p) {
    announce(p, 0, NULL, NULL);
    for (unsigned i = 1; i < p->threads; i++)
        pthread_join(p->workers[i], NULL);
    pthread_cond_destroy(&p->is_done);
    pthread_cond_destroy(&p->has_work);
    pthread_mutex_destroy(&p->mutex);
    free(p);
}
