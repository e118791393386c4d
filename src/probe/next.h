/* The functions that the program would have called without the probe. */
#ifndef BE_PROBE_NEXT_H
#define BE_PROBE_NEXT_H

#include <stdbool.h>

// clang-format off
#define BE_NEXT_FUNCTIONS(X)                                                                       \
    X(malloc) X(calloc) X(realloc) X(aligned_alloc) X(posix_memalign) X(memalign)                  \
    X(mmap) X(mmap64) X(dlclose) X(_exit) X(quick_exit)                                            \
    X(pthread_create) X(pthread_join) X(thrd_create) X(thrd_join)                                  \
    X(pthread_mutex_lock) X(pthread_mutex_unlock) X(mtx_lock) X(mtx_unlock) X(pthread_spin_lock)   \
    X(pthread_rwlock_rdlock) X(pthread_rwlock_wrlock)                                              \
    X(pthread_mutex_trylock) X(mtx_trylock) X(pthread_spin_trylock)                                \
    X(pthread_rwlock_tryrdlock) X(pthread_rwlock_trywrlock)                                        \
    X(pthread_cond_wait) X(pthread_cond_timedwait) X(pthread_cond_clockwait)                       \
    X(pthread_cond_signal) X(pthread_cond_broadcast)                                               \
    X(cnd_wait) X(cnd_timedwait) X(cnd_signal) X(cnd_broadcast)                                    \
    X(sem_wait) X(sem_timedwait) X(sem_clockwait) X(sem_post) X(pthread_barrier_wait)
// clang-format on

#define BE_NEXT_NUMBER(name) BE_NEXT_##name,
enum { BE_NEXT_FUNCTIONS(BE_NEXT_NUMBER) BE_NEXT_COUNT };

typedef void be_function(void);

extern be_function *be_next_functions[BE_NEXT_COUNT];

/* Looks them all up at once, since dlsym takes a lock that a later caller could deadlock on. */
void be_find_next_functions(void);

static inline be_function *be_next(int number) {
    if (__builtin_expect(!be_next_functions[number], false))
        be_find_next_functions();
    return be_next_functions[number];
}

#define BE_NEXT(name) ((__typeof__(name) *)be_next(BE_NEXT_##name))

#endif
