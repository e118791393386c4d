/* Condition variables, semaphores and barriers. Waiting for another thread's work is that work's
 * time. The overhead is from the signal until the waiter runs, and the signal's own system call. */
#include "base/random.h"
#include "probe/critical_path.h"
#include "probe/next.h"
#include "probe/sites.h"

#include <pthread.h>
#include <semaphore.h>
#include <threads.h>

/* For one object, or a few that share a place. */
typedef struct signals {
    _Alignas(BE_LINE_BYTES) be_meeting meeting;
    be_probe_site *_Atomic waiter; /* the latest */
    atomic_uint waiting;
} signals;

static signals *signals_of(const void *object) {
    static signals all[1024];
    return &all[be_mix((uintptr_t)object) % BE_COUNT(all)];
}

typedef struct call {
    signals *signals; /* NULL: it is not watched */
    be_probe_site *site;
    uint64_t begin;
} call;

/* All the waits under one mutex are one hand-over, which `group` says. */
static call begin_wait(const void *object, const void *group, const void *caller) {
    be_probe_site *site = be_auditing() ? be_site_here(BE_WAIT, caller) : NULL;
    if (!site)
        return (call){0};
    site->object = (uintptr_t)group;
    signals_of(object)->waiter = site;
    signals_of(object)->waiting++;
    return (call){signals_of(object), site, be_ticks()};
}

/* One that has timed out, or that another process has woken, is sleep like any other. */
static int end_wait(call wait, int result, bool woken) {
    if (!wait.signals)
        return result;
    const uint64_t end = be_ticks();
    wait.signals->waiting--;
    if (woken && be_get(&wait.signals->meeting.real) >= wait.begin) {
        be_self.blocked += be_since(wait.begin, end);
        be_add(&wait.site->calls, 1);
        be_add(&wait.site->overhead, be_go_on(&wait.signals->meeting, BE_WAIT, wait.begin, end));
    }
    be_count(wait.site, BE_WAIT, wait.begin, end);
    return result;
}

static int signal_with(be_function *wake, void *object) {
    signals *own = be_auditing() ? signals_of(object) : NULL;
    if (!own || !own->waiting)
        return ((int (*)(void *))wake)(object);
    const uint64_t begin = be_ticks();
    be_arrive(&own->meeting, begin);
    const int result = ((int (*)(void *))wake)(object);
    const uint64_t ticks = be_since(begin, be_ticks());
    be_add(&own->waiter->overhead, ticks);
    be_self.delays[BE_WAIT] += ticks;
    return result;
}

/* NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */

#define WAIT(name, group, parameters, ...)                                                         \
    BE_EXPORT int name parameters {                                                                \
        const call wait = begin_wait(object, group, BE_CALLER);                                    \
        const int result = BE_NEXT(name)(__VA_ARGS__);                                             \
        return end_wait(wait, result, result == 0);                                                \
    }

#define SIGNAL(name, type)                                                                         \
    BE_EXPORT int name(type *object) {                                                             \
        return signal_with(be_next(BE_NEXT_##name), object);                                       \
    }

typedef const struct timespec *deadline;

WAIT(pthread_cond_wait, mutex, (pthread_cond_t * object, pthread_mutex_t *mutex), object, mutex)
WAIT(pthread_cond_timedwait, mutex, (pthread_cond_t * object, pthread_mutex_t *mutex, deadline at),
     object, mutex, at)
WAIT(pthread_cond_clockwait, mutex,
     (pthread_cond_t * object, pthread_mutex_t *mutex, clockid_t clock, deadline at), object, mutex,
     clock, at)
WAIT(cnd_wait, mutex, (cnd_t * object, mtx_t *mutex), object, mutex)
WAIT(cnd_timedwait, mutex, (cnd_t * object, mtx_t *mutex, deadline at), object, mutex, at)
WAIT(sem_wait, object, (sem_t * object), object)
WAIT(sem_timedwait, object, (sem_t * object, deadline at), object, at)
WAIT(sem_clockwait, object, (sem_t * object, clockid_t clock, deadline at), object, clock, at)
SIGNAL(pthread_cond_signal, pthread_cond_t)
SIGNAL(pthread_cond_broadcast, pthread_cond_t)
SIGNAL(cnd_signal, cnd_t)
SIGNAL(cnd_broadcast, cnd_t)
SIGNAL(sem_post, sem_t)

BE_EXPORT int pthread_barrier_wait(pthread_barrier_t *object) {
    const call wait = begin_wait(object, object, BE_CALLER);
    if (wait.signals)
        be_arrive(&wait.signals->meeting, wait.begin);
    return end_wait(wait, BE_NEXT(pthread_barrier_wait)(object), true);
}

/* NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name) */
