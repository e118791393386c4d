/* The shared schedule: who helps whom, foreseeing pauses, and noticing a contended CPU. */
#include "base/clock.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/pool.h"
#include "tests/support/support.h"

#include <breakeven/plan.h>

#include <signal.h>
#include <unistd.h>

enum { US = 1000, MS = 1000000, SPIN_NS = 200 * US, ITEMS = 1000 };

static be_pool *make_pool(void) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 2;
    be_pool *pool;
    assert_ok(be_pool_create(&options, &pool, &error));
    return pool;
}

static void note_owner(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    while (begin < end)
        ((unsigned *)context)[begin++] += 1 + worker;
}

static atomic_int held;

static void hold(int signal) {
    for (held = 1; held;)
        be_sleep_ns(100 * US);
}

/* be_pool_for would hang here. */
static void a_call_ends_although_a_worker_never_comes(void **state) {
    be_pool *pool = make_pool();
    be_pool_enter(pool);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = hold}, NULL);
    pthread_kill(pool->workers[1].thread, SIGPROF);
    while (!held)
        sched_yield();
    be_pool_site site = {0};
    unsigned owners[ITEMS] = {0};
    for (int call = 0; call < 40; call++)
        be_pool_share(pool, &site, 2, ITEMS, note_owner, owners);
    held = 0;
    be_pool_destroy(pool);
    for (size_t i = 0; i < ITEMS; i++)
        assert_int_equal(owners[i], 40);
}

/* The range with item 0 ends only when nine tenths of all items have been run. */
static void stall_at_the_start(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    atomic_uint *run = context;
    *run += end - begin;
    while (begin == 0 && *run < ITEMS * 9 / 10)
        sched_yield();
}

static void a_slow_threads_share_is_taken_over(void **state) {
    be_pool *pool = make_pool();
    atomic_uint run = 0;
    const be_pool_outcome outcome =
        be_pool_share(pool, &(be_pool_site){0}, 2, ITEMS, stall_at_the_start, &run);
    assert_int_equal(run, ITEMS);
    assert_int_equal(outcome.threads, 2);
    be_pool_destroy(pool);
}

static void a_short_lone_job_wakes_nobody(void **state) {
    be_pool *pool = make_pool();
    be_pool_leave(pool);
    const unsigned signals = pool->job_event;
    unsigned owners[ITEMS] = {0};
    be_pool_share(pool, &(be_pool_site){.item_ns = 3}, 2, ITEMS, note_owner, owners);
    assert_int_equal(pool->job_event, signals);
    assert_int_equal(owners[ITEMS - 1], 1);
    be_pool_leave(pool);
    be_pool_share(pool, &(be_pool_site){.item_ns = 3000}, 2, ITEMS, note_owner, owners);
    assert_int_not_equal(pool->job_event, signals);
    be_pool_destroy(pool);
}

static void two_long_items_are_never_taken_for_a_brief_call(void **state) {
    be_pool *pool = make_pool();
    unsigned owners[2] = {0};
    for (int call = 0; call < 100; call++) {
        be_pool_site site = {.item_ns = MS};
        be_pool_share(pool, &site, 2, 2, note_owner, owners);
        assert_int_equal(site.untimed, 0);
    }
    be_pool_destroy(pool);
}

/* A float sum, whose bits depend on every cut. Who is slow differs from call to call. */
static void sum_slowly(const be_range *range) {
    float sum = 0;
    for (uint64_t i = range->begin; i < range->end; i++)
        sum += 1.0F / (float)(i + 1);
    *(float *)range->partial = sum;
    be_busy_ns(range->worker == *(unsigned *)range->job->state % 3 ? 50 * US : 0);
}

static void add_float(void *result, const void *partial) {
    *(float *)result += *(const float *)partial;
}

static void a_plan_gives_the_same_bits_whoever_is_slow(void **state) {
    const be_workload sum = {BE_WORKLOAD_HEADER, .name = "sum", .range = sum_slowly,
                             .merge = add_float};
    unsigned call = 0;
    be_plan_options options = BE_PLAN_OPTIONS_INIT;
    options.executor = "pool", options.threads = 3, options.state = &call;
    be_plan *plan;
    assert_ok(be_plan_create(&sum, 30011, &options, &plan, &error));
    float first[16], next[16];
    assert_ok(be_plan_run(plan, NULL, first, &error));
    assert_float_equal(first[0], 10.88655, 1e-3); /* ln 30011 + 0.57722 */
    for (call = 1; call < 60; call++) {
        be_sleep_ns(call % 7 ? 0 : MS);
        assert_ok(be_plan_run(plan, NULL, next, &error));
        assert_memory_equal(first, next, sizeof(float));
    }
    be_plan_destroy(plan);
}

static void pass(be_gap_predictor *predictor, int64_t gap_ns) {
    const int64_t start_ns = predictor->ended_ns + gap_ns;
    be_gap_predictor_note(predictor, start_ns, SPIN_NS);
    predictor->ended_ns = start_ns + 5 * US;
}

/* With 100 µs for a timer to be late by. */
static bool finds_them_spinning(be_rest rest, int64_t gap_ns) {
    return gap_ns < rest.spin_ns || (gap_ns > rest.rise_ns + 100 * US && gap_ns < rest.give_up_ns);
}

static int64_t spun_ns(be_rest rest, int64_t gap_ns) {
    return BE_MIN(gap_ns, rest.spin_ns) +
           BE_MAX(0, BE_MIN(gap_ns, rest.give_up_ns) - BE_MAX(rest.rise_ns, rest.spin_ns));
}

static void regular_pauses_are_foreseen_and_mostly_slept_through(void **state) {
    static const int64_t cycles[][5] = {
        {MS}, {10 * MS}, {MS, 5 * MS}, {2 * MS, 2 * MS, 9 * MS}, {US, 3 * US, MS}};
    be_random random = {.seed = 1};
    for (size_t c = 0; c < BE_COUNT(cycles); c++) {
        be_gap_predictor predictor = {0};
        for (size_t call = 0, at = 0; call < 200; call++, at = cycles[c][at + 1] ? at + 1 : 0) {
            const int64_t gap_ns =
                cycles[c][at] * (100 + (int64_t)(be_random_next(&random) % 5)) / 100;
            assert_true(call < 14 || finds_them_spinning(predictor.rest, gap_ns));
            assert_true(call < 14 || gap_ns < MS ||
                        spun_ns(predictor.rest, gap_ns) < gap_ns * 2 / 5);
            pass(&predictor, gap_ns);
        }
    }
}

static void one_odd_pause_is_forgiven_and_random_ones_burn_little(void **state) {
    be_gap_predictor predictor = {0};
    for (int call = 0; call < 20; call++)
        pass(&predictor, MS);
    pass(&predictor, 7 * MS);
    for (int call = 0; call < 20; call++) {
        assert_true(finds_them_spinning(predictor.rest, MS));
        pass(&predictor, MS);
    }
    be_random random = {.seed = 2};
    int64_t all_ns = 0, spinning_ns = 0;
    for (int call = 0; call < 2000; call++) {
        const int64_t gap_ns = MS + (int64_t)(be_random_next(&random) % (9 * MS));
        all_ns += gap_ns, spinning_ns += spun_ns(predictor.rest, gap_ns);
        pass(&predictor, gap_ns);
    }
    assert_true(spinning_ns < all_ns / 10);
}

static bool spins_through(int64_t call_ns, int64_t gap_ns, double computing) {
    be_gap_predictor predictor = {0};
    int64_t now_ns = MS, cpu_ns = 0;
    for (int call = 0; call < 3; call++) {
        be_gap_predictor_note_caller(&predictor, now_ns, cpu_ns);
        be_gap_predictor_note(&predictor, now_ns, SPIN_NS);
        predictor.ended_ns = now_ns + call_ns;
        now_ns += call_ns + gap_ns, cpu_ns += call_ns + (int64_t)(computing * (double)gap_ns);
    }
    return predictor.rest.spin_ns > gap_ns;
}

static void workers_spin_only_while_the_caller_computes_between_calls_that_matter(void **state) {
    assert_true(spins_through(70 * US, 450 * US, 1));
    assert_true(spins_through(MS, 10 * MS, 0.9));
    assert_false(spins_through(70 * US, 450 * US, 0.05));
    assert_false(spins_through(MS, 10 * MS, 0.5));
    assert_false(spins_through(MS, 10 * MS, 40)); /* another thread's clock */
    assert_false(spins_through(3 * US, MS, 1));
    assert_false(spins_through(50 * MS, 100 * MS, 1));
}

static int streak_after(int64_t cpu_ns, long waits, long preemptions, int64_t slept_ns) {
    be_cpu_contention contention = {0};
    for (long window = 1; window <= 3; window++) {
        contention.slept_ns = slept_ns, contention.sleeps = slept_ns > 0;
        be_cpu_contention_judge(&contention,
                                (be_usage){window * (8 * MS + slept_ns), window * cpu_ns,
                                           window * waits, window * preemptions});
    }
    return contention.streak;
}

static void only_another_program_counts_as_contention(void **state) {
    assert_int_equal(streak_after(4 * MS, 0, 1, 0), 2);
    assert_int_equal(streak_after(4 * MS, 1, 1, 50 * MS), 2);
    assert_int_equal(streak_after(8 * MS - 50 * US, 0, 3, 0), -2); /* the kernel's own chores */
    assert_int_equal(streak_after(4 * MS, 0, 0, 0), -2);           /* the hypervisor */
    assert_int_equal(streak_after(8 * MS, 1, 1, 50 * MS), -2);     /* its own sleep */
    assert_int_equal(streak_after(1 * MS, 5, 1, 0), 0); /* a range that waits for a disk */
}

static void a_sleep_that_never_began_excuses_no_stop(void **state) {
    atomic_uint word = 1;
    be_cpu_contention contention = {.last = {.at_ns = MS}};
    be_cpu_contention_sleep(&contention, &word, 0, 1, be_now_ns() + 20 * MS);
    assert_int_equal(contention.sleeps, 0);
    const be_usage stopped_once = {21 * MS + contention.slept_ns, 2 * MS, 1, 1};
    be_cpu_contention_judge(&contention, stopped_once);
    assert_int_equal(contention.streak, 0);

    be_cpu_contention_sleep(&contention, &word, 1, 1, be_now_ns() + 100 * MS);
    assert_true(contention.sleeps > 0 && contention.slept_ns > 0);
}

int main(void) {
    alarm(120);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_ends_although_a_worker_never_comes),
        cmocka_unit_test(a_slow_threads_share_is_taken_over),
        cmocka_unit_test(two_long_items_are_never_taken_for_a_brief_call),
        cmocka_unit_test(a_short_lone_job_wakes_nobody),
        cmocka_unit_test(a_plan_gives_the_same_bits_whoever_is_slow),
        cmocka_unit_test(regular_pauses_are_foreseen_and_mostly_slept_through),
        cmocka_unit_test(one_odd_pause_is_forgiven_and_random_ones_burn_little),
        cmocka_unit_test(workers_spin_only_while_the_caller_computes_between_calls_that_matter),
        cmocka_unit_test(only_another_program_counts_as_contention),
        cmocka_unit_test(a_sleep_that_never_began_excuses_no_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
