/* be_pool_for's joined calls, and the slow side of waiting. */
#include "runtime/pool/steps.h"

#include <sched.h>

/* The scheduler may keep two unpinned threads on one CPU, where each would spin its whole time
 * while the other cannot run. So a spinner makes way, but only for the pool's own threads: another
 * program would keep the CPU for milliseconds. Relaxed: an old value costs only a needless yield,
 * or a longer spin. */
void be_pool_give_way(be_pool *pool, uint64_t ticket, unsigned index) {
    const int cpu = sched_getcpu() + 1;
    if (atomic_load_explicit(&pool->workers[index].cpu, memory_order_relaxed) != cpu)
        atomic_store_explicit(&pool->workers[index].cpu, cpu, memory_order_relaxed);
    for (unsigned i = 0; i < be_ticket_threads(ticket); i++) {
        if (i != index &&
            atomic_load_explicit(&pool->workers[i].cpu, memory_order_relaxed) == cpu) {
            sched_yield();
            return;
        }
    }
}

void be_pool_sleep(be_pool *pool, bool (*done)(const void *), const void *context) {
    const unsigned signals = atomic_load(&pool->done_event);
    be_step();
    atomic_store(&pool->caller_asleep, true);
    be_step();
    if (!done(context))
        be_futex_wait(&pool->done_event, signals, FUTEX_BITSET_MATCH_ANY, BE_FOR_EVER);
    atomic_store(&pool->caller_asleep, false);
}

static inline void run_share(const be_pool_job *job, atomic_uint_least64_t *next_chunk,
                             unsigned threads, unsigned worker) {
    if (!job->fn)
        return;
    if (!job->chunk) {
        job->fn(job->context, be_share_begin(job->count, threads, worker),
                be_share_begin(job->count, threads, worker + 1), worker);
        return;
    }
    /* Counting chunks and not items keeps the counter from wrapping around. */
    const uint64_t chunks = be_ceil_div(job->count, job->chunk);
    /* Relaxed: the counter hands out numbers and guards no data. */
    for (uint64_t i;
         (i = atomic_fetch_add_explicit(next_chunk, 1, memory_order_relaxed)) < chunks;) {
        const uint64_t begin = i * job->chunk;
        job->fn(job->context, begin, begin + BE_MIN(job->chunk, job->count - begin), worker);
    }
}

bool be_pool_serve(be_pool *pool, uint64_t ticket, unsigned worker, be_thread_environment *own,
                   int64_t *spin_ns) {
    be_taken_over(&pool->job);
    const be_pool_job job = pool->job;
    *spin_ns = job.spin_ns;
    be_thread_environment_adopt(own, &pool->environment);
    run_share(&job, &pool->next_chunk, be_ticket_threads(ticket), worker);
    be_thread_environment_return(own);
    be_pool_report(pool, worker, ticket);
    be_thread_environment_review(own);
    return job.fn != NULL;
}

static void wake_sleepers(be_pool *pool, unsigned threads) {
    unsigned bits = 0;
    for (unsigned i = 1; i < threads; i++)
        if (atomic_load(&pool->workers[i].state) != BE_AWAKE)
            bits |= be_worker_bit(i);
    if (bits)
        be_futex_signal(&pool->job_event, bits);
}

typedef struct joined_call {
    be_pool *pool;
    uint64_t ticket;
    int64_t spin_ns;
} joined_call;

/* Looks at every worker without a branch between them, so that their cache misses overlap. */
static bool all_finished(const void *context) {
    const joined_call *call = context;
    uint64_t differences = 0;
    for (unsigned i = 1; i < be_ticket_threads(call->ticket); i++)
        differences |= atomic_load(&call->pool->workers[i].finished) ^ call->ticket;
    return differences == 0;
}

static void wait_for_workers(const joined_call *call) {
    be_pool_await(call->pool, call->ticket, call->spin_ns, all_finished, call);
}

static inline void fork_join(be_pool *pool, unsigned threads, const be_pool_job *job,
                             int64_t join_spin_ns) {
    /* Relaxed: the ticket publishes it. */
    if (job->chunk)
        atomic_store_explicit(&pool->next_chunk, 0, memory_order_relaxed);
    __attribute__((cleanup(wait_for_workers), unused))
    const joined_call call = {pool, be_pool_post(pool, threads, job), join_spin_ns};
    wake_sleepers(pool, threads);
    run_share(job, &pool->next_chunk, threads, 0);
}

void be_pool_fork_join(be_pool *pool, unsigned threads, const be_pool_job *job) {
    fork_join(pool, threads, job, job->spin_ns);
}

/* When calls come alone and far apart, spinning after them only burns CPU time, and on a shared
 * core it delays the workers that are still waking. So from the second such call on, workers go
 * straight back to sleep. A call that follows closely on another sets them spinning again. */
static void wake_and_join(be_pool *pool, unsigned threads, be_pool_job job) {
    const int64_t join_spin_ns = job.spin_ns;
    if (pool->waking_call == pool->calls && be_now_ns() - pool->waking_end_ns > job.spin_ns)
        job.spin_ns = 0;
    fork_join(pool, threads, &job, join_spin_ns);
    pool->waking_call = pool->calls;
    pool->waking_end_ns = be_now_ns();
}

void be_pool_for(be_pool *pool, unsigned threads, uint64_t count, uint64_t chunk, be_pool_fn *fn,
                 void *context) {
    if (count == 0 || !fn)
        return;
    const unsigned most = pool ? pool->threads : 1;
    threads = threads == 0 ? most : BE_MIN(threads, most);
    threads = (unsigned)BE_MIN(threads, chunk ? be_ceil_div(count, chunk) : count);
    be_pool_job job = {.fn = fn, .context = context, .count = count, .chunk = chunk};
    if (!pool || threads == 1 || !be_pool_acquire(pool)) {
        atomic_uint_least64_t next_chunk = 0;
        for (unsigned worker = 0; worker < threads; worker++)
            run_share(&job, &next_chunk, threads, worker);
        return;
    }
    __attribute__((cleanup(be_pool_release), unused)) be_pool *const held = pool;
    /* With more threads than CPUs, a spinner would hold up the very thread that it waits for. */
    job.spin_ns = threads > pool->usable_cpus ? 0 : pool->spin_ns;
    /* Relaxed: a wrong guess changes only how long they spin. */
    if (atomic_load_explicit(&pool->workers[1].state, memory_order_relaxed) != BE_AWAKE)
        wake_and_join(pool, threads, job);
    else
        fork_join(pool, threads, &job, job.spin_ns);
}
