/* A loop's choices, on a made-up machine of 16 CPUs with a fake clock. */
#include "runtime/loop/learner.h"
#include "tests/support/support.h"

#include <math.h>

enum { CPUS = 16, COUNT = 10000 };

typedef struct world {
    double work_ns;
    double speed_limit; /* what memory or a neighbour caps the speed-up at */
    double after_ns;    /* what the caller pays afterwards if all the data has left its cache */
    double gap_ns, gap_noise;
    double period_ns; /* the program waits out so long a frame */
} world;

typedef struct run {
    be_learner learner;
    be_random random;
    double now_ns;
    bool lacks_pool;
} run;

static double call_ns(const world *w, unsigned threads) {
    return w->work_ns / fmin(threads, w->speed_limit) + (threads > 1 ? 300 + 50.0 * threads : 0);
}

static double cost_ns(const world *w, unsigned threads) {
    return call_ns(w, threads) + w->after_ns * (1 - 1.0 / threads);
}

/* The mean cost of its choices over that of the best fixed one. Times have 3% noise and spikes. */
static double regret(run *r, const world *w, int calls) {
    double total_ns = 0, best_ns = INFINITY;
    for (unsigned threads = 1; threads <= CPUS; threads *= 2)
        best_ns = fmin(best_ns, cost_ns(w, threads));
    for (int call = 0; call < calls; call++) {
        const unsigned threads = be_learner_threads(&r->learner);
        assert_in_range(threads, 1, CPUS);
        const double spike = be_random_unit(&r->random) < 0.02 ? 3 : 1,
                     took_ns = call_ns(w, threads) * spike * exp(0.03 * random_normal(&r->random)),
                     gap_ns = w->gap_ns * exp(w->gap_noise * random_normal(&r->random)) +
                              cost_ns(w, threads) - call_ns(w, threads);
        be_learner_see(&r->learner,
                       &(be_timed_call){COUNT, (int64_t)r->now_ns, (int64_t)(r->now_ns + took_ns),
                                        threads, threads, took_ns * threads, 1, !r->lacks_pool});
        r->now_ns += fmax(w->period_ns, took_ns + gap_ns);
        total_ns += cost_ns(w, threads);
    }
    return total_ns / calls / best_ns;
}

static run start(const world *w, uint64_t seed) {
    run r = {.random.seed = seed, .now_ns = 1};
    be_learner_start(&r.learner, CPUS, COUNT, w->work_ns);
    return r;
}

static const world worlds[] = {
    {100, 16},
    {500, 16},
    {1500, 16},
    {30e3, 16},
    {3e6, 16},
    {3e6, 3},
    {100e3, 1},
    {300e3, 16, .gap_ns = 1e6, .gap_noise = 0.01},
    {100e3, 16, .gap_ns = 1e6, .gap_noise = 0.5},
    {10e3, 16, .after_ns = 40e3, .gap_ns = 20e3, .gap_noise = 0.03},
    {18e3, 16, .after_ns = 35e3, .gap_ns = 15e3, .gap_noise = 0.1},
    {300e3, 16, .after_ns = 600e3, .gap_ns = 500e3, .gap_noise = 0.03},
    {300e3, 16, .after_ns = 100e3, .gap_ns = 500e3, .gap_noise = 0.03},
    {1e6, 16, .period_ns = 16e6},
};

enum { SEEDS = 40 };

static void check(size_t index, double total, double worst) {
    if (total / SEEDS > 1.1 || worst > 1.3)
        fail_msg("world %zu: %.3f on average, and %.3f at worst", index, total / SEEDS, worst);
}

static void after_200_calls_it_is_near_the_best_fixed_choice(void **state) {
    for (size_t i = 0; i < BE_COUNT(worlds); i++) {
        double total = 0, worst = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            run r = start(&worlds[i], seed);
            regret(&r, &worlds[i], 200);
            const double next = regret(&r, &worlds[i], 200), later = regret(&r, &worlds[i], 800);
            total += (next + 4 * later) / 5, worst = fmax(worst, fmax(next, later));
        }
        check(i, total, worst);
    }
}

static void it_follows_a_change_from_any_world_to_any_other(void **state) {
    for (size_t pair = 0; pair < BE_COUNT(worlds) * BE_COUNT(worlds); pair++) {
        const world *before = &worlds[pair / BE_COUNT(worlds)],
                    *after = &worlds[pair % BE_COUNT(worlds)];
        double total = 0, worst = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            run r = start(before, seed);
            regret(&r, before, 500);
            /* A change that hardly shows in the calls has to wait for a challenger's debt to be
             * paid. */
            regret(&r, after, after->work_ns < 1000 ? 5000 : 1500);
            const double found = regret(&r, after, 1000);
            total += found, worst = fmax(worst, found);
        }
        check(100 * (pair / BE_COUNT(worlds)) + pair % BE_COUNT(worlds), total, worst);
    }
}

static void a_leap_in_cost_is_followed_within_200_calls(void **state) {
    for (size_t up = 0; up < 2; up++) {
        const world *before = &worlds[up ? 0 : 4], *after = &worlds[up ? 4 : 0];
        double total = 0, worst = 0;
        for (uint64_t seed = 0; seed < SEEDS; seed++) {
            run r = start(before, seed);
            regret(&r, before, 500);
            regret(&r, after, 200);
            const double found = regret(&r, after, 200);
            total += found, worst = fmax(worst, found);
        }
        check(up, total, worst);
    }
}

static void a_stall_at_any_call_is_soon_forgotten(void **state) {
    const world usual = {15e3, 16}, stalled = {16 * 50e6, 16};
    for (int calls = 1; calls < 120; calls++) {
        run r = start(&usual, calls);
        regret(&r, &usual, calls);
        regret(&r, &stalled, 1);
        regret(&r, &usual, 200);
        assert_true(regret(&r, &usual, 1000) < 1.15);
    }
}

static void an_early_fall_in_cost_leaves_no_debt(void **state) {
    for (int calls = 10; calls < 120; calls++) {
        run r = start(&worlds[4], calls);
        regret(&r, &worlds[4], calls);
        regret(&r, worlds, 200);
        assert_true(regret(&r, worlds, 1000) < 1.15);
    }
}

static void the_pool_is_not_made_for_a_moment_of_small_work(void **state) {
    const world small = {1000, 16}, noisy = {2000, 16};
    run r = start(&small, 1);
    r.lacks_pool = true;
    for (int calls = 0; calls < 200000; calls += 100) {
        regret(&r, calls % 1000 == 500 ? &noisy : &small, 100);
        assert_false(r.learner.has_pool);
    }
    regret(&r, &small, 1200000);
    assert_true(r.learner.has_pool);
}

static void a_tiny_loop_never_takes_threads_and_is_mostly_untimed(void **state) {
    run r = start(worlds, 1);
    int sampled = 0;
    for (int call = 0; call < 100000; call++) {
        assert_true(regret(&r, worlds, 1) == 1);
        sampled += be_learner_samples(&r.learner);
    }
    assert_true(sampled > 90000);
}

static void a_long_job_is_parallel_from_the_start(void **state) {
    run r = start(&worlds[4], 1);
    assert_true(regret(&r, &worlds[4], 200) < 1.1);
}

static void a_lesson_gives_full_speed_at_once_and_a_stale_one_is_soon_dropped(void **state) {
    for (size_t i = 0; i < BE_COUNT(worlds); i++) {
        run first = start(&worlds[i], 1), next = start(&worlds[i], 2), stale = start(&worlds[4], 3);
        regret(&first, &worlds[i], 2000);
        be_learner_resume(&next.learner, be_learner_lesson(&first.learner));
        assert_true(regret(&next, &worlds[i], 100) < 1.1);
        be_learner_resume(&stale.learner, be_learner_lesson(&first.learner));
        regret(&stale, &worlds[4], 50);
        assert_true(regret(&stale, &worlds[4], 200) < 1.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_200_calls_it_is_near_the_best_fixed_choice),
        cmocka_unit_test(it_follows_a_change_from_any_world_to_any_other),
        cmocka_unit_test(a_leap_in_cost_is_followed_within_200_calls),
        cmocka_unit_test(a_stall_at_any_call_is_soon_forgotten),
        cmocka_unit_test(an_early_fall_in_cost_leaves_no_debt),
        cmocka_unit_test(the_pool_is_not_made_for_a_moment_of_small_work),
        cmocka_unit_test(a_tiny_loop_never_takes_threads_and_is_mostly_untimed),
        cmocka_unit_test(a_long_job_is_parallel_from_the_start),
        cmocka_unit_test(a_lesson_gives_full_speed_at_once_and_a_stale_one_is_soon_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
