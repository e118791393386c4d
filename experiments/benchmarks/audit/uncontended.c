/* What the probe adds to a lock that is free: locks through it and past it, in turns. */
#include "base/clock.h"
#include "base/median.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

enum { ROUNDS = 1001, CALLS = 2000 };

static double pair_ns(void *library) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    int (*lock)(pthread_mutex_t *), (*unlock)(pthread_mutex_t *);
    *(void **)&lock = dlsym(library, "pthread_mutex_lock");
    *(void **)&unlock = dlsym(library, "pthread_mutex_unlock");
    const int64_t start_ns = be_now_ns();
    for (int i = 0; i < CALLS; i++)
        lock(&mutex), unlock(&mutex);
    return be_since_ns(start_ns) / CALLS;
}

static void *measure(void *when) {
    void *libc = dlopen("libpthread.so.0", RTLD_NOW);
    static double plain_ns[ROUNDS], added_ns[ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        plain_ns[round] = pair_ns(libc);
        added_ns[round] = pair_ns(RTLD_DEFAULT) - plain_ns[round];
    }
    printf("%s, a free lock and its unlock take %.1f ns, and the probe adds %.1f ns (target: 10)\n",
           (char *)when, be_middle(plain_ns, ROUNDS), be_middle(added_ns, ROUNDS));
    return NULL;
}

int main(void) {
    pthread_t thread;
    measure((char[]){"before any thread"});
    return pthread_create(&thread, NULL, measure, (char[]){"with threads"}) ||
           pthread_join(thread, NULL);
}
