/* The hot path: posting orders, carrying them out, and waiting on both sides.
 *
 * Falling asleep is a handshake. The sleeper sets its flag and then looks for news; the other side
 * publishes news and then looks at the flag. With sequentially consistent ordering between the two
 * steps, at least one of them sees the other, so no wake-up is lost. */
#include "pool/internal.h"
#include "pool/wait.h"

static unsigned bit_of(const be_worker *worker) {
    return 1U << worker->index % 32;
}

static void carry_out(const be_order *order, atomic_uint_least64_t *next_chunk, unsigned worker) {
    if (!order->chunk) {
        order->fn(order->context, order->begin, order->end, worker);
        return;
    }
    /* Counting chunks and not items keeps the counter from wrapping around. */
    const uint64_t chunks = be_ceil_div(order->end, order->chunk);
    /* Relaxed: the counter hands out numbers and guards no data. */
    for (uint64_t i;
         (i = atomic_fetch_add_explicit(next_chunk, 1, memory_order_relaxed)) < chunks;) {
        const uint64_t begin = i * order->chunk;
        order->fn(order->context, begin, begin + BE_MIN(order->chunk, order->end - begin), worker);
    }
}

/* Waits until *word holds ticket: first spinning, then asleep until the bell rings. */
static void await(atomic_uint *word, unsigned ticket, be_spin *spin, atomic_bool *asleep,
                  atomic_uint *bell, unsigned bits) {
    /* Acquire: what the other side wrote before the ticket must be visible after it. */
    while (atomic_load_explicit(word, memory_order_acquire) != ticket) {
        if (be_spin_on(spin))
            continue;
        spin->limit_ns = 0;
        const unsigned rings = atomic_load(bell);
        atomic_store(asleep, true);
        if (atomic_load(word) != ticket)
            be_futex_wait(bell, rings, bits);
        atomic_store(asleep, false);
    }
}

void *be_worker_main(void *argument) {
    be_worker *worker = argument;
    be_pool *pool = worker->pool;
    const unsigned index = worker->index, bit = bit_of(worker);
    be_order order = {.spin_ns = 0};
    for (unsigned ticket = 1;; ticket++) {
        be_spin spin = {.limit_ns = order.spin_ns};
        await(&worker->posted, ticket, &spin, &worker->asleep, &pool->work_bell, bit);
        order = worker->order;
        if (order.fn)
            carry_out(&order, &pool->next_chunk, index);
        atomic_store(&worker->finished, ticket);
        if (atomic_load(&pool->caller_asleep))
            be_futex_ring(&pool->done_bell, FUTEX_BITSET_MATCH_ANY);
        if (!order.fn)
            return NULL;
    }
}

static void post(be_worker *worker, const be_order *order) {
    worker->order = *order;
    /* Release: a worker that sees the new ticket must also see the order written above. */
    atomic_store_explicit(&worker->posted, ++worker->ticket, memory_order_release);
}

static void wake_sleepers(be_pool *pool, unsigned threads) {
    /* One fence serves the handshake with every worker, so the posts travel side by side. */
    atomic_thread_fence(memory_order_seq_cst);
    unsigned bits = 0;
    for (unsigned i = 1; i < threads; i++)
        if (atomic_load_explicit(&pool->workers[i].asleep, memory_order_relaxed))
            bits |= bit_of(&pool->workers[i]);
    if (bits)
        be_futex_ring(&pool->work_bell, bits);
}

static void join(be_pool *pool, unsigned threads, int64_t spin_ns) {
    be_spin spin = {.limit_ns = spin_ns};
    for (unsigned i = 1; i < threads; i++)
        await(&pool->workers[i].finished, pool->workers[i].ticket, &spin, &pool->caller_asleep,
              &pool->done_bell, FUTEX_BITSET_MATCH_ANY);
}

void be_pool_broadcast(be_pool *pool, unsigned threads, be_order order) {
    for (unsigned i = 1; i < threads; i++)
        post(&pool->workers[i], &order);
    wake_sleepers(pool, threads);
    join(pool, threads, threads > pool->usable_cpus ? 0 : pool->spin_ns);
}

/* Moves a static order on to the given worker's share. The first `longer` have one more item. */
static void next_share(be_order *order, uint64_t share, uint64_t longer, unsigned worker) {
    order->begin = order->end;
    order->end += share + (worker < longer);
}

static void run_alone(be_order order, unsigned threads, uint64_t count) {
    atomic_uint_least64_t next_chunk = 0;
    for (unsigned i = 0; i < (order.chunk ? 1 : threads); i++) {
        if (!order.chunk)
            next_share(&order, count / threads, count % threads, i);
        carry_out(&order, &next_chunk, i);
    }
}

static void fork_and_join(be_pool *pool, be_order order, unsigned threads, uint64_t count) {
    /* With more threads than CPUs, a spinner would hold up the very thread that it waits for. */
    order.spin_ns = threads > pool->usable_cpus ? 0 : pool->spin_ns;
    const uint64_t share = count / threads, longer = count % threads;
    if (order.chunk)
        atomic_store_explicit(&pool->next_chunk, 0, memory_order_relaxed);
    else
        next_share(&order, share, longer, 0);
    const be_order own = order;
    for (unsigned i = 1; i < threads; i++) {
        if (!order.chunk)
            next_share(&order, share, longer, i);
        post(&pool->workers[i], &order);
    }
    wake_sleepers(pool, threads);
    carry_out(&own, &pool->next_chunk, 0);
    join(pool, threads, order.spin_ns);
}

void be_pool_for(be_pool *pool, unsigned threads, uint64_t count, uint64_t chunk, be_pool_fn *fn,
                 void *context) {
    if (count == 0)
        return;
    if (threads == 0 || threads > pool->threads)
        threads = pool->threads;
    threads = (unsigned)BE_MIN(threads, chunk ? be_ceil_div(count, chunk) : count);
    const be_order order = {.fn = fn, .context = context, .end = chunk ? count : 0, .chunk = chunk};
    /* Acquire and release: the next caller, on any thread, takes over the tickets. */
    if (threads == 1 || atomic_exchange_explicit(&pool->busy, true, memory_order_acquire)) {
        run_alone(order, threads, count);
        return;
    }
    fork_and_join(pool, order, threads, count);
    atomic_store_explicit(&pool->busy, false, memory_order_release);
}
