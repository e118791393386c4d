/* Threads that do most of their work under one lock, against each with a sum of its own. */
#include "work.h"

#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint64_t total;

static void *add_up(void *unused) {
    uint64_t own = 0;
    for (uint64_t i = 0; i < 8000; i++) {
        const uint64_t key = work(i, 2000);
        if (MENDED) {
            own += work(key, 10000);
            continue;
        }
        pthread_mutex_lock(&lock); /* planted */
        total += work(key, 10000);
        pthread_mutex_unlock(&lock);
    }
    __atomic_fetch_add(&total, own, __ATOMIC_RELAXED);
    return unused;
}

int main(void) {
    pthread_t team[MOST_THREADS];
    const int threads = count_threads();
    for (int i = 0; i < threads; i++)
        pthread_create(&team[i], NULL, add_up, NULL);
    for (int i = 0; i < threads; i++)
        pthread_join(team[i], NULL);
    return print(total);
}
