/* The pool's protocol with a seeded random delay between its steps. CI runs it under
 * ThreadSanitizer. The tallies are plain integers, so the pool must order every access to them. */
#define BE_STRESS

#include "base/clock.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/pool.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { ITEMS = 700, WORKERS = 5, CALLS = 1500 };

static atomic_uint_least64_t streams;
static _Thread_local be_random delays;

/* Relaxed, or the delays would order what they are there to disorder. */
void be_step(void) {
    if (!delays.seed)
        delays.seed = 1 + atomic_fetch_add_explicit(&streams, 1, memory_order_relaxed);
    const uint64_t lot = be_random_next(&delays) % 400;
    if (lot == 0)
        be_sleep_ns(30000);
    else if (lot < 12)
        sched_yield();
    else if (lot < 60)
        be_busy_ns(100 * (int64_t)lot);
}

typedef struct tally {
    int visits[ITEMS], items[WORKERS], inside[WORKERS], faults[WORKERS];
} tally;

static void visit(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    tally *counts = context;
    counts->faults[worker] += counts->inside[worker]++ || begin >= end;
    for (uint64_t i = begin; i < end; i++)
        counts->visits[i]++;
    be_step();
    counts->items[worker] += (int)(end - begin);
    counts->inside[worker]--;
}

typedef struct caller {
    be_pool *pool;
    be_random random;
    int bad, shared_out;
} caller;

/* The site's estimate is drawn too, so that calls are cut and woken for in every way. */
static void *make_calls(void *context) {
    caller *self = context;
    be_pool_site site = {0};
    for (int call = 0; call < CALLS; call++) {
        const uint64_t lot = be_random_next(&self->random),
                       count = 1 + lot % (call % 2 ? ITEMS : 9);
        const unsigned threads = 1 + (lot >> 16) % be_pool_threads(self->pool);
        tally *counts = calloc(1, sizeof *counts);
        if (lot >> 24 & 1)
            site = (be_pool_site){.item_ns = 1 << (lot >> 25) % 18,
                                  .untimed = lot >> 40 & 1,
                                  .uneven = lot >> 41 & 1,
                                  .rounds_cuts = lot >> 42 & 1};
        if ((lot >> 44) % 8)
            be_pool_share(self->pool, &site, threads, count, visit, counts);
        else
            be_pool_for(self->pool, threads, count, lot >> 48 & 3, visit, counts);
        for (uint64_t i = 0; i < ITEMS; i++)
            self->bad += counts->visits[i] != (i < count);
        for (unsigned i = 0; i < WORKERS; i++)
            self->bad += counts->faults[i] + (i >= threads && counts->items[i]);
        self->shared_out += (lot >> 44) % 8 && counts->items[0] < (int)count;
        free(counts);
        if ((lot >> 52) % 64 == 0)
            be_pool_leave(self->pool);
        if ((lot >> 52) % 64 == 1)
            atomic_store(&self->pool->workers[1].contended, true);
        if ((lot >> 52) % 64 > 58)
            be_sleep_ns(300000);
    }
    return NULL;
}

/* It pretends to have a CPU for each thread, or nobody would spin. */
static void stress(unsigned threads, int64_t spin_ns, size_t callers) {
    be_machine machine;
    be_pool *pool;
    assert_ok(be_machine_load(&machine, &error));
    machine.usable_cpus = WORKERS;
    assert_ok(be_pool_create_on(
        &machine, &(be_pool_options){.threads = threads, .pin = BE_PIN_NONE, .spin_ns = spin_ns},
        &pool, &error));
    be_machine_free(&machine);
    caller all[2] = {{pool, {.seed = threads}}, {pool, {.seed = 77}}};
    pthread_t second;
    if (callers > 1)
        assert_int_equal(pthread_create(&second, NULL, make_calls, &all[1]), 0);
    make_calls(all);
    if (callers > 1)
        pthread_join(second, NULL);
    be_pool_destroy(pool);
    assert_int_equal(all[0].bad + all[1].bad, 0);
    assert_true(all[0].shared_out + all[1].shared_out > 0);
}

static void every_item_runs_once_whatever_is_delayed(void **state) {
    const int64_t spins_ns[] = {-1, 0, 3000};
    for (size_t i = 0; i < BE_COUNT(spins_ns); i++)
        for (unsigned threads = 2; threads <= WORKERS; threads += 3)
            stress(threads, spins_ns[i], 1);
}

static void callers_may_take_turns(void **state) {
    stress(3, -1, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_whatever_is_delayed),
        cmocka_unit_test(callers_may_take_turns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
