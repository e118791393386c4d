/* Which CPU each of a pool's threads is on, and what moves it. */
#include "base/clock.h"
#include "base/random.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/pool.h"

#include <stdlib.h>

/* Moving a worker costs tens of microseconds, which callers that take turns must not pay each time.
 */
static const int64_t least_stay_ns = 1000000;
/* Long enough for a worker to try the CPU that it was moved to. */
static const int64_t rehoming_ns = 300000000;

/* The pools that are entered, the latest first. A thread's own mask is kept in each of its pools,
 * so that they can be left in any order. */
static be_pool *entered;

/* Its destructor has a thread that ends leave its pools. */
static pthread_key_t ending_key;
static bool has_key;

static void note_binding(be_pool *pool, bool bound) {
    if (!bound)
        pool->pinned = false;
}

void be_pool_place(be_pool *pool, const be_topology *topology, be_pin pin) {
    if (pin == BE_PIN_NONE || !topology->real)
        return;
    unsigned order[topology->cpu_count];
    be_place(topology, pin, order);
    pool->caller_cpu = order[0];
    pool->binds_caller = true;
    pool->pinned = true;
    for (unsigned i = 1; i < pool->threads; i++) {
        const bool bound = be_bind(pool->workers[i].thread, order[i % topology->cpu_count]);
        pool->workers[i].home_cpu =
            bound && pool->threads <= topology->cpu_count ? (int)order[i] : -1;
        pool->workers[i].bound_cpu = order[i % topology->cpu_count];
        note_binding(pool, bound);
    }
    for (unsigned i = pool->threads; i < topology->cpu_count; i++)
        pool->spare_cpus[pool->spare_count++] = order[i];
}

static bool is_only_on(const be_mask *mask, unsigned cpu) {
    return be_mask_count(mask) == 1 && be_mask_has(mask, cpu);
}

/* Someone may have narrowed the whole process since, as `taskset -a` does, and a worker must then
 * stay where they have put it. That gives all threads one mask. So it has not happened if the
 * worker is where the pool left it, and another thread has a different mask. A caller that a pool
 * has pinned to worker 0's CPU counts by the mask that it had before. */
static bool may_move(const be_pool *pool, unsigned index, be_mask *mask) {
    const unsigned cpu = pool->workers[index].bound_cpu, other = index == 1 ? pool->threads - 1 : 1;
    if (!be_mask_get(pool->workers[index].thread, mask) || !is_only_on(mask, cpu))
        return false;
    return ((cpu == pool->caller_cpu ? be_mask_unentered : be_mask_get)(pthread_self(), mask) &&
            !is_only_on(mask, cpu)) ||
           (be_mask_get(pool->workers[other].thread, mask) && !is_only_on(mask, cpu)) ||
           (be_mask_of_main(mask) && !is_only_on(mask, cpu));
}

static bool move_worker(be_pool *pool, unsigned index, unsigned cpu) {
    be_mask mask;
    if (!may_move(pool, index, &mask))
        return false;
    mask = be_mask_only(cpu);
    note_binding(pool, be_mask_set(pool->workers[index].thread, &mask));
    pool->workers[index].bound_cpu = cpu;
    return true;
}

/* The caller's affinity is not the pool's to change, and the scheduler can leave it on a worker's
 * CPU for seconds, where each call would cost both their spins. */
void be_pool_make_way(be_pool *pool, int cpu) {
    const int64_t now_ns = be_now_ns();
    if (now_ns - pool->moved_ns < least_stay_ns && !pool->entered)
        return;
    unsigned host = pool->threads - 1;
    while (host > 0 && pool->workers[host].home_cpu != cpu)
        host--;
    if (host || pool->displaced)
        pool->moved_ns = now_ns;
    if (pool->displaced &&
        move_worker(pool, pool->displaced, (unsigned)pool->workers[pool->displaced].home_cpu))
        pool->displaced = 0;
    if (host && !pool->displaced && move_worker(pool, host, pool->caller_cpu))
        pool->displaced = host;
    pool->seen_cpu = cpu;
}

/* Relaxed: see worker.c. */
static bool is_contended(const be_worker *worker) {
    return atomic_load_explicit(&worker->contended, memory_order_relaxed);
}

/* To spare CPUs drawn by lot, or two programs would follow each other around. */
static void rehome(be_pool *pool, int64_t now_ns) {
    for (unsigned i = 1; i < pool->threads; i++) {
        be_worker *worker = &pool->workers[i];
        unsigned *spare = &pool->spare_cpus[be_mix((uint64_t)now_ns + i) % pool->spare_count];
        if (!is_contended(worker) || worker->home_cpu < 0 || (int)*spare == pool->seen_cpu ||
            !move_worker(pool, i, *spare))
            continue;
        const unsigned cpu = *spare;
        *spare = (unsigned)worker->home_cpu;
        worker->home_cpu = (int)cpu;
        pool->displaced = pool->displaced == i ? 0 : pool->displaced;
        pool->rehomed_ns = now_ns;
    }
}

/* A caller that shares its CPU has nowhere to go while workers fill the others. So one of them
 * stands down, and the scheduler then moves the caller or its neighbour there. */
static void relieve_caller(be_pool *pool, int64_t now_ns) {
    be_cpu_contention *contention = &pool->caller_contention;
    be_cpu_contention_judge(contention, be_usage_read(now_ns));
    be_mask mask;
    if (contention->streak < 2)
        return;
    contention->streak = 0;
    for (unsigned i = 1; i < pool->threads; i++)
        if (is_contended(&pool->workers[i]))
            return;
    if (be_mask_get(pthread_self(), &mask) && be_mask_count(&mask) > 1)
        atomic_store_explicit(&pool->workers[pool->threads - 1].contended, true,
                              memory_order_relaxed);
}

void be_pool_review(be_pool *pool, int64_t now_ns) {
    pool->reviewed_ns = now_ns;
    if (pool->spare_count && now_ns - pool->rehomed_ns > rehoming_ns)
        rehome(pool, now_ns);
    /* After a pause the system calls would be cold, and cost more than a short job. */
    if (pool->threads == pool->usable_cpus && now_ns - pool->predictor.ended_ns < pool->spin_ns)
        relieve_caller(pool, now_ns);
}

static const be_pool *latest_entered_by(pthread_t thread) {
    const be_pool *pool = entered;
    while (pool && !pthread_equal(pool->caller, thread))
        pool = pool->entered_before;
    return pool;
}

static bool find_unentered(pthread_t thread, be_mask *mask) {
    const be_pool *pool = latest_entered_by(thread);
    if (pool)
        *mask = pool->caller_mask;
    return pool || be_mask_get(thread, mask);
}

bool be_mask_unentered(pthread_t thread, be_mask *mask) {
    be_lists_lock();
    const bool found = find_unentered(thread, mask);
    be_lists_unlock();
    return found;
}

/* Takes pools off the list: those of this thread, or else those of all the others. */
static void forget_entered(bool own) {
    for (be_pool **link = &entered; *link;) {
        be_pool *pool = *link;
        if ((pthread_equal(pool->caller, pthread_self()) != 0) == own) {
            *link = pool->entered_before;
            pool->entered = false;
        } else {
            link = &pool->entered_before;
        }
    }
}

static void end_thread(void *unused) {
    (void)unused;
    be_lists_lock();
    forget_entered(true);
    be_lists_unlock();
}

static void forget_lost_threads(void) {
    forget_entered(false);
}

__attribute__((constructor(BE_USERS_OF_FORKS_PRIORITY))) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_lost_threads);
}

__attribute__((destructor(BE_USERS_OF_FORKS_PRIORITY))) static void unload(void) {
    be_lists_lock();
    if (has_key)
        pthread_key_delete(ending_key);
    has_key = false;
    be_lists_unlock();
}

static bool enter(be_pool *pool) {
    has_key = has_key || pthread_key_create(&ending_key, end_thread) == 0;
    pool->caller = pthread_self();
    if (!has_key || pthread_setspecific(ending_key, &entered) != 0 ||
        !find_unentered(pool->caller, &pool->caller_mask))
        return false;
    if (latest_entered_by(pool->caller))
        be_mask_set(pool->caller, &pool->caller_mask);
    pool->entered_before = entered;
    entered = pool;
    pool->entered = true;
    return be_bind(pool->caller, pool->caller_cpu);
}

void be_pool_bind_caller(be_pool *pool) {
    be_lists_lock();
    if (pool->binds_caller && !pool->entered)
        note_binding(pool, enter(pool));
    be_lists_unlock();
}

/* The thread that entered is alive while its pool is on the list. */
void be_pool_unbind_caller(be_pool *pool) {
    be_lists_lock();
    be_pool **link = &entered;
    while (*link && *link != pool)
        link = &(*link)->entered_before;
    if (*link) {
        *link = pool->entered_before;
        pool->entered = false;
        const be_pool *other = latest_entered_by(pool->caller);
        be_mask_set(pool->caller, &pool->caller_mask);
        if (other)
            be_bind(pool->caller, other->caller_cpu);
    }
    be_lists_unlock();
}
