/* Locks. Each is first tried, so one that is free costs almost nothing more. */
#include "probe/next.h"
#include "probe/sites.h"

#include <errno.h>
#include <pthread.h>
#include <threads.h>

enum { SAMPLED_EVERY = 61 }; /* odd, so that locks and unlocks take turns */

/* The lock that this thread has last had to wait for. */
static _Thread_local struct {
    const volatile void *object;
    be_probe_site *site;
    unsigned calls;
} contended;

typedef int lock_fn(void *object);

static void count_delay(be_probe_site *site, uint64_t begin) {
    const uint64_t end = be_ticks(), ticks = be_since(begin, end);
    be_add(&site->overhead, ticks);
    be_count(site, BE_LOCK, begin, end);
    be_self.delays[BE_LOCK] += ticks, be_self.blocked += ticks;
}

/* The site is found before the lock is taken, so that the lock is held no longer for it. */
__attribute__((noinline)) static int wait_for(be_function *lock, void *object, const void *caller) {
    be_probe_site *site = be_site_here(BE_LOCK, caller);
    const uint64_t begin = be_ticks();
    const int result = ((lock_fn *)lock)(object);
    if (site) {
        contended.object = object, contended.site = site;
        be_add(&site->calls, 1);
        count_delay(site, begin);
    }
    return result;
}

/* Waking a waiter is a system call, and a part of the same cost. */
__attribute__((noinline)) static int wake_from(be_function *unlock, void *object) {
    const uint64_t begin = be_ticks();
    const int result = ((lock_fn *)unlock)(object);
    count_delay(contended.site, begin);
    return result;
}

/* A lock that threads share is slow even when it is free, since it must come from another cache.
 * That is too short to time in every call, so one call stands for many. */
__attribute__((noinline)) static int sample(be_function *function, void *object) {
    const uint64_t before = be_ticks_in_order(), begin = be_ticks_in_order();
    const int result = ((lock_fn *)function)(object);
    const uint64_t ticks = be_since(2 * begin - before, be_ticks_in_order());
    /* A longer one was interrupted. */
    const uint64_t all = ticks < 100 * (begin - before) ? SAMPLED_EVERY * ticks : 0;
    be_add(&contended.site->overhead, all), be_add(&contended.site->spinning, all);
    be_self.delays[BE_LOCK] += all;
    return result;
}

static inline int call(be_function *function, void *object) {
    return object == contended.object && ++contended.calls % SAMPLED_EVERY == 0
               ? sample(function, object)
               : ((lock_fn *)function)(object);
}

/* Trying a robust mutex that cannot be recovered leaves it locked, which locking it does not. */
static inline bool is_robust(const pthread_mutex_t *mutex) {
    enum { GLIBC_ROBUST_BIT = 16 };
    return mutex->__data.__kind & GLIBC_ROBUST_BIT;
}

/* glibc sets a plain mutex to 2 when a thread sleeps on it. */
static inline bool has_waiters(void *mutex) {
    return __atomic_load_n(&((pthread_mutex_t *)mutex)->__data.__lock, __ATOMIC_RELAXED) == 2;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */

#define LOCK(name, type, try, taken, triable)                                                      \
    BE_EXPORT int name(type *object) {                                                             \
        if (!be_auditing() || !(triable))                                                          \
            return BE_NEXT(name)(object);                                                          \
        const int result = call(be_next(BE_NEXT_##try), (void *)object);                           \
        return result != taken ? result                                                            \
                               : wait_for(be_next(BE_NEXT_##name), (void *)object, BE_CALLER);     \
    }

#define UNLOCK(name, type)                                                                         \
    BE_EXPORT int name(type *object) {                                                             \
        be_function *unlock = be_next(BE_NEXT_##name);                                             \
        return object == contended.object && has_waiters(object) ? wake_from(unlock, object)       \
                                                                 : call(unlock, object);           \
    }

LOCK(pthread_mutex_lock, pthread_mutex_t, pthread_mutex_trylock, EBUSY, !is_robust(object))
LOCK(pthread_rwlock_rdlock, pthread_rwlock_t, pthread_rwlock_tryrdlock, EBUSY, true)
LOCK(pthread_rwlock_wrlock, pthread_rwlock_t, pthread_rwlock_trywrlock, EBUSY, true)
LOCK(pthread_spin_lock, pthread_spinlock_t, pthread_spin_trylock, EBUSY, true)
LOCK(mtx_lock, mtx_t, mtx_trylock, thrd_busy, true)
UNLOCK(pthread_mutex_unlock, pthread_mutex_t)
UNLOCK(mtx_unlock, mtx_t)

/* NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */
