/* A pool's life: creation, entering and leaving, destruction. */
#include "runtime/pool/pool.h"

#include "base/clock.h"
#include "runtime/pool/steps.h"
#include "runtime/pool/thread.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A few times what a wake-up costs: loops of calls never sleep, and idleness wastes little. */
static const int64_t default_spin_ns = 200000;
static const int64_t longest_spin_ns = INT64_MAX / 2;

/* Until it has been measured. */
static const int64_t usual_waking_ns = 40000;

void be_pool_nothing(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)context, (void)begin, (void)end, (void)worker;
}

static void end_workers(be_pool *pool) {
    be_pool_fork_join(pool, pool->threads, &(be_pool_job){.fn = NULL});
    for (unsigned i = 1; i < pool->threads; i++)
        pthread_join(pool->workers[i].thread, NULL);
}

be_status be_pool_start(be_pool *pool, const be_machine *machine, const be_pool_options *options,
                        const be_mask *cpus, be_error *error) {
    const unsigned threads = options->threads;
    memset(pool, 0, BE_POOL_BYTES(threads, machine->topology.cpu_count));
    pool->usable_cpus = machine->usable_cpus;
    pool->waking_call = BE_NO_CALL;
    pool->seen_cpu = -1;
    pool->forks = be_forks;
    pool->spare_cpus = (unsigned *)&pool->workers[threads];
    atomic_init(&pool->waking_ns, usual_waking_ns);
    pool->spin_ns =
        options->spin_ns < 0 ? default_spin_ns : BE_MIN(options->spin_ns, longest_spin_ns);
    for (pool->threads = 1; pool->threads < threads; pool->threads++) {
        be_worker *worker = &pool->workers[pool->threads];
        worker->pool = pool;
        worker->index = pool->threads;
        atomic_init(&worker->share, worker->index);
        worker->home_cpu = -1;
        const int code = be_thread_start(&worker->thread, cpus, be_worker_main, worker);
        if (code != 0) {
            end_workers(pool);
            return BE_FAIL(error, BE_FAILED, "cannot create thread %u of %u: %s", pool->threads + 1,
                           threads, strerror(code));
        }
    }
    be_pool_place(pool, &machine->topology, options->pin);
    return BE_OK;
}

void be_pool_retire(be_pool *pool) {
    if (pool && be_pool_acquire(pool))
        end_workers(pool);
}

be_status be_pool_create_on(const be_machine *machine, const be_pool_options *options,
                            be_pool **created, be_error *error) {
    be_pool_options full = *options;
    *created = NULL;
    full.threads = full.threads ? full.threads : machine->usable_cpus;
    if (full.threads > BE_POOL_MAX_THREADS)
        return BE_FAIL(error, BE_INVALID, "a pool has at most %d threads, not %u",
                       BE_POOL_MAX_THREADS, full.threads);
    be_pool *pool =
        aligned_alloc(BE_LINE_BYTES, BE_POOL_BYTES(full.threads, machine->topology.cpu_count));
    if (!pool)
        return BE_NO_MEMORY(error);
    be_mask own, allowed;
    const bool wider = be_mask_get(pthread_self(), &own) && be_mask_allowed(&allowed) &&
                       be_mask_count(&allowed) > be_mask_count(&own);
    const be_status status = be_pool_start(pool, machine, &full, wider ? &allowed : NULL, error);
    if (status == BE_OK)
        *created = pool;
    else
        free(pool);
    return status;
}

be_status be_pool_create(const be_pool_options *options, be_pool **pool, be_error *error) {
    be_error unread;
    error = error ? error : &unread;
    if (!pool)
        return BE_FAIL(error, BE_INVALID, "the place for the pool is NULL");
    *pool = NULL;
    be_pool_options full = BE_POOL_OPTIONS_INIT;
    if (options) {
        if (options->struct_size < offsetof(be_pool_options, spin_ns) + sizeof full.spin_ns)
            return BE_FAIL(error, BE_INVALID, "pool options must start from BE_POOL_OPTIONS_INIT");
        memcpy(&full, options, BE_MIN(options->struct_size, sizeof full));
    }
    if ((unsigned)full.pin > BE_PIN_NONE)
        return BE_FAIL(error, BE_INVALID, "%u is not a be_pin", (unsigned)full.pin);
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    const be_status status = be_pool_create_on(&machine, &full, pool, error);
    be_machine_free(&machine);
    return status;
}

void be_pool_enter(be_pool *pool) {
    if (!pool)
        return;
    be_pool_bind_caller(pool);
    if (be_pool_acquire(pool)) {
        pool->waking_call = BE_NO_CALL;
        be_pool_release(&pool);
    }
    be_pool_for(pool, 0, pool->threads, 0, be_pool_nothing, NULL);
}

static bool all_asleep(const be_pool *pool) {
    for (unsigned i = 1; i < pool->threads; i++)
        if (atomic_load(&pool->workers[i].state) != BE_ASLEEP)
            return false;
    return true;
}

void be_pool_leave(be_pool *pool) {
    if (!pool)
        return;
    /* A pool that another thread is using has every reason to spin. */
    if (be_pool_acquire(pool)) {
        if (!all_asleep(pool))
            be_pool_fork_join(
                pool, pool->threads,
                &(be_pool_job){.fn = be_pool_nothing, .count = pool->threads, .spin_ns = 0});
        while (!all_asleep(pool))
            sched_yield();
        pool->predictor = (be_gap_predictor){0};
        be_pool_release(&pool);
    }
    be_pool_unbind_caller(pool);
}

void be_pool_destroy(be_pool *pool) {
    if (!pool)
        return;
    if (pool->forks == be_forks)
        end_workers(pool);
    be_pool_unbind_caller(pool);
    free(pool);
}

unsigned be_pool_threads(const be_pool *pool) {
    return pool ? pool->threads : 1;
}

bool be_pool_pinned(const be_pool *pool) {
    return pool && pool->pinned;
}

int64_t be_pool_cpu_ns(const be_pool *pool) {
    int64_t total_ns = be_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    for (unsigned i = 1; i < pool->threads; i++) {
        clockid_t clock;
        if (pthread_getcpuclockid(pool->workers[i].thread, &clock) == 0)
            total_ns += be_clock_ns(clock);
    }
    return total_ns;
}
