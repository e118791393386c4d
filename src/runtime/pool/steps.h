/* The steps that every call takes. They are inline, since an empty call lasts only 150 ns.
 *
 * Falling asleep is a handshake. The sleeper sets its state and then looks for news; the other side
 * publishes news and then looks at the state. With sequentially consistent ordering between the two
 * steps, at least one of them sees the other, so no wake-up is lost. Every access that names no
 * ordering is a step of such a handshake. */
#ifndef BE_RUNTIME_POOL_STEPS_H
#define BE_RUNTIME_POOL_STEPS_H

#include "runtime/hand_over.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/wait.h"

/* Makes the pool the calling thread's, unless it is busy or its workers were lost in a fork. */
static inline bool be_pool_acquire(be_pool *pool) {
    /* Acquire and release: the next caller, on any thread, takes over the callers' fields. */
    if (pool->forks != be_forks ||
        atomic_exchange_explicit(&pool->busy, true, memory_order_acquire))
        return false;
    be_taken_over(&pool->busy);
    const int cpu = sched_getcpu();
    if (cpu != pool->seen_cpu)
        be_pool_make_way(pool, cpu);
    return true;
}

/* For the cleanup attribute, so that it also runs when a range throws. */
static inline void be_pool_release(be_pool *const *pool) {
    be_taken_over(&(*pool)->done_event);
    be_handing_over(&(*pool)->busy);
    atomic_store_explicit(&(*pool)->busy, false, memory_order_release);
}

/* Publishes a job under the next call's number with these low bits, and returns that ticket. */
static inline uint64_t be_pool_post(be_pool *pool, unsigned low_bits, const be_pool_job *job) {
    const uint64_t ticket = ++pool->calls << BE_TICKET_CALL_SHIFT | low_bits;
    be_thread_environment_take(&pool->environment);
    be_step();
    pool->job = *job;
    be_handing_over(&pool->job);
    be_step();
    /* This publishes the job, and is the caller's first step of the handshake. */
    atomic_store(&pool->ticket, ticket);
    be_step();
    return ticket;
}

/* Tells the caller what a worker has finished. The store also releases what its ranges wrote. */
static inline void be_pool_report(be_pool *pool, unsigned worker, uint64_t finished) {
    be_handing_over(&pool->done_event);
    be_step();
    atomic_store(&pool->workers[worker].finished, finished);
    be_step();
    if (atomic_load(&pool->caller_asleep))
        be_futex_signal(&pool->done_event, FUTEX_BITSET_MATCH_ANY);
}

/* Spins, then sleeps, until done() holds. Inlined, so that done() is too. */
static inline __attribute__((always_inline)) void be_pool_await(be_pool *pool, uint64_t ticket,
                                                                int64_t spin_ns,
                                                                bool (*done)(const void *),
                                                                const void *context) {
    for (be_spin spin = {.limit_ns = spin_ns}; !done(context);) {
        if (!be_spin_on(&spin)) {
            spin.limit_ns = 0;
            be_pool_sleep(pool, done, context);
        } else if (spin.turns % BE_SPIN_TURNS == 0) {
            be_pool_give_way(pool, ticket, 0);
        }
    }
}

#endif
