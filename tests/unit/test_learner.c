/* The loop's choices, for made-up programs on a made-up machine of 16 CPUs with a fake clock. */
#include "runtime/loop/estimate.h"
#include "runtime/loop/learner.h"
#include "tests/support/support.h"

#include <math.h>

enum { CPUS = 16, MOST_SITES = 40, ARRAYS = 2, SEEDS = 8 };

/* One cache can serve only so many cores at once. */
enum { FETCHING_THREADS = 4 };

/* Each step has some serial code, and then calls every site once. */
typedef struct program {
    double work_ns[4]; /* of the sites, in turn */
    unsigned sites;    /* 0: one for each of those */
    bool apart;        /* the first site has an array of its own */
    bool fresh;        /* the serial code uses the first site's array */
    double moving;     /* what it costs to move an array between caches, over the work done on it */
    double speed_limit; /* what memory caps the speed-up at */
    double gap_ns, gap_noise;
    double period_ns; /* it waits out so long a frame */
} program;

static const program programs[] = {
    {{100}},
    {{900}},
    {{2500}},
    {{30e3}},
    {{3e6}},
    {{3e6}, .speed_limit = 3},
    {{100e3}, .speed_limit = 1},
    {{300e3}, .gap_ns = 1e6, .gap_noise = 0.01},
    {{100e3}, .gap_ns = 1e6, .gap_noise = 0.5},
    {{1e6}, .period_ns = 16e6},
    {{10e3}, .fresh = true, .moving = 2, .gap_ns = 20e3, .gap_noise = 0.03},
    {{18e3}, .fresh = true, .moving = 1, .gap_ns = 15e3, .gap_noise = 0.1},
    {{300e3}, .fresh = true, .moving = 1, .gap_ns = 500e3, .gap_noise = 0.03},
    {{300e3}, .fresh = true, .moving = 0.15, .gap_ns = 500e3, .gap_noise = 0.03},
    /* Solvers. In the second, the small loops lose by themselves but keep the data where it is. */
    {{200e3, 20e3, 5e3, 50e3}, 40, .moving = 2},
    {{6e3, 900, 12e3, 700}, 40, .moving = 1},
    /* Neither band gains by going serial alone. */
    {{5e3, 9e3}, .fresh = true, .moving = 3, .gap_ns = 5e3},
    /* The large loop should be serial, and the small one not. */
    {{100e3, 20e3}, .apart = true, .fresh = true, .moving = 1, .gap_ns = 20e3},
};

typedef struct run {
    be_learner learner;
    be_estimate estimates[MOST_SITES];
    uint64_t marks[MOST_SITES];
    bool spread[ARRAYS]; /* over the workers' caches */
    be_random random;
    double now_ns, forked_ns;
    double lost_ns; /* in calls, and in moving data */
} run;

static unsigned count_sites(const program *p) {
    unsigned count = 0;
    while (count < BE_COUNT(p->work_ns) && p->work_ns[count] > 0)
        count++;
    return count;
}

static double move(run *r, const program *p, unsigned array, bool spread, double work_ns) {
    const bool moves = r->spread[array] != spread;
    r->spread[array] = spread;
    return moves ? p->moving * work_ns : 0;
}

/* Workers that have slept come late, and now and then one is late anyway. The others take their
 * shares meanwhile. */
static double run_call(run *r, const program *p, unsigned site, unsigned threads) {
    const double work_ns = p->work_ns[site % count_sites(p)],
                 late_ns =
                     r->now_ns - r->forked_ns > 200e3 && !p->gap_ns && !p->period_ns ? 60e3 : 0,
                 hands = threads - (threads > 2 && be_random_unit(&r->random) < 0.1),
                 speed = fmin(hands, p->speed_limit ? p->speed_limit : CPUS),
                 alone_ns = fmin(work_ns, late_ns),
                 moving_ns = move(r, p, site && p->apart, threads > 1, work_ns) /
                             fmin(threads, FETCHING_THREADS),
                 spike = be_random_unit(&r->random) < 0.02 ? 3 : 1;
    const double ns = (threads > 1 ? alone_ns + (work_ns - alone_ns) / speed + 300 + 50.0 * threads
                                   : work_ns) +
                      moving_ns,
                 took_ns = ns * spike * exp(0.03 * random_normal(&r->random));
    r->now_ns += took_ns, r->lost_ns += ns;
    r->forked_ns = threads > 1 ? r->now_ns : r->forked_ns;
    return took_ns;
}

static void learn(run *r, unsigned site, unsigned threads, double took_ns) {
    be_estimate *estimate = &r->estimates[site];
    const double callers_ns = (took_ns - 300 - 50.0 * threads) * threads;
    if (r->learner.phase != BE_TRYING || be_level_of(estimate->work_ns) == BE_LEAST_LEVEL)
        be_estimate_note(
            estimate,
            threads > 1 ? be_parallel_work_ns(took_ns * threads, threads, fmax(callers_ns, 500))
                        : took_ns,
            threads > 1);
    const unsigned level = be_level_of(estimate->work_ns);
    if (be_band_of(level) > 0)
        be_learner_see(&r->learner, &r->marks[site], level, estimate->work_ns, (int64_t)r->now_ns);
}

/* With `fixed`, its bits say which of the program's kinds of site have threads. Returns the mean
 * time of a step, with no more of its serial code than it has work, so that a long gap hides no
 * loss. */
static double run_steps(run *r, const program *p, int steps, const unsigned *fixed) {
    r->lost_ns = 0;
    for (int step = 0; step < steps; step++) {
        const double began_ns = r->now_ns,
                     moving_ns = p->fresh ? move(r, p, 0, false, p->work_ns[0]) : 0;
        r->now_ns += moving_ns + p->gap_ns * exp(p->gap_noise * random_normal(&r->random));
        r->lost_ns += moving_ns + fmin(p->gap_ns + p->period_ns, 4 * p->work_ns[0]);
        for (unsigned site = 0; site < (p->sites ? p->sites : count_sites(p)); site++) {
            const unsigned threads = fixed ? (*fixed >> site % count_sites(p) & 1 ? CPUS : 1)
                                           : be_threads_at(be_level_of(r->estimates[site].work_ns),
                                                           be_learner_reversed(&r->learner), CPUS);
            const double took_ns = run_call(r, p, site, threads);
            if (!fixed)
                learn(r, site, threads, took_ns);
        }
        r->now_ns = fmax(r->now_ns, began_ns + p->period_ns);
    }
    return r->lost_ns / steps;
}

/* A first call is cold. */
static run start(const program *p, uint64_t seed) {
    run r = {.random.seed = seed, .now_ns = 1, .learner.began_ns = 1};
    for (unsigned site = 0; site < MOST_SITES; site++)
        r.estimates[site] = be_estimate_from(p->work_ns[site % count_sites(p)] + 5e3);
    return r;
}

static double best_fixed_ns(const program *p, int steps) {
    double best_ns = INFINITY;
    for (unsigned fixed = 0; fixed < 1U << count_sites(p); fixed++) {
        run r = start(p, 0);
        best_ns = fmin(best_ns, run_steps(&r, p, steps, &fixed));
    }
    return best_ns;
}

/* Its regret in `after`, once it has run `before` and then so many steps of that. */
static void expect_near_best(const program *before, const program *after, int settling, int steps,
                             double most) {
    const double best_ns = best_fixed_ns(after, settling ? 200 : steps);
    double total = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        run r = start(before ? before : after, seed);
        if (before)
            run_steps(&r, before, 500, NULL);
        run_steps(&r, after, settling, NULL);
        total += run_steps(&r, after, steps, NULL) / best_ns;
    }
    if (total / SEEDS > most)
        fail_msg("program %td, after %td: %.3f", after - programs, before ? before - programs : -1,
                 total / SEEDS);
}

static void every_program_comes_near_its_best_fixed_choice(void **state) {
    for (const program *p = programs; p < programs + BE_COUNT(programs); p++)
        expect_near_best(NULL, p, p->work_ns[0] < 3e3 ? 10000 : 4000, 4000, 1.1);
}

static void a_solver_is_at_full_speed_from_its_first_step(void **state) {
    expect_near_best(NULL, &programs[14], 0, 10, 1.15);
    expect_near_best(NULL, &programs[14], 0, 100, 1.05);
}

static void fresh_data_is_noticed_within_200_calls(void **state) {
    for (const program *p = &programs[11]; p < &programs[14]; p++)
        expect_near_best(NULL, p, 200, 1000, 1.1);
}

static void it_follows_a_change_from_any_program_to_any_other(void **state) {
    for (const program *before = programs; before < programs + BE_COUNT(programs); before++)
        for (const program *after = programs; after < programs + 14; after++)
            expect_near_best(before, after, after->work_ns[0] < 3e3 ? 25000 : 4000, 1000, 1.12);
}

static void a_leap_in_cost_is_followed_at_once(void **state) {
    expect_near_best(&programs[0], &programs[4], 3, 100, 1.1);
    expect_near_best(&programs[4], &programs[0], 30, 100, 1.1);
}

static void a_stall_at_any_call_is_soon_forgotten(void **state) {
    const program usual = {{15e3}}, stalled = {{16 * 50e6}};
    const double best_ns = best_fixed_ns(&usual, 200);
    for (int calls = 1; calls < 120; calls++) {
        run r = start(&usual, calls);
        run_steps(&r, &usual, calls, NULL);
        run_steps(&r, &stalled, 1, NULL);
        assert_true(run_steps(&r, &usual, 1000, NULL) < 1.15 * best_ns);
    }
}

static void an_earlier_runs_choice_holds_at_once_and_a_stale_one_is_soon_dropped(void **state) {
    const program *fresh = &programs[12], *warm = &programs[7];
    run first = start(fresh, 1), next = start(fresh, 2), stale = start(warm, 3);
    run_steps(&first, fresh, 2000, NULL);
    next.learner.reversed = stale.learner.reversed = first.learner.reversed;
    assert_true(run_steps(&next, fresh, 100, NULL) < 1.1 * best_fixed_ns(fresh, 200));
    run_steps(&stale, warm, 20, NULL);
    assert_true(run_steps(&stale, warm, 100, NULL) < 1.05 * best_fixed_ns(warm, 200));
}

static void noisy_gaps_seldom_take_a_loops_threads(void **state) {
    const program noisy = {{1e6}, .gap_ns = 10e6, .gap_noise = 1};
    run r = start(&noisy, 1);
    int serial = 0;
    for (int step = 0; step < 200000; step++) {
        run_steps(&r, &noisy, 1, NULL);
        serial += r.learner.reversed != 0;
    }
    assert_in_range(serial, 0, 8000);
}

static void an_estimate_from_two_stalls_does_not_last(void **state) {
    be_estimate estimate = be_estimate_from(2e3);
    for (int call = 0; call < 5; call++)
        be_estimate_note(&estimate, call < 2 ? 5e6 : 2e3, call >= 2);
    assert_near(estimate.work_ns, 2e3, 0);
}

/* A V-cycle calls its finest sites twice, and its coarsest once. Then another part of the program
 * has one site. */
static void a_lap_is_one_step_of_the_program(void **state) {
    static const unsigned step[] = {0, 0, 1, 1, 2, 1, 0};
    be_laps laps = {0};
    uint64_t marks[4] = {0};
    int64_t now_ns = 0;
    for (unsigned call = 0, count = 0; call < 70; call++) {
        const double lap_ns = be_laps_note(&laps, &marks[step[call % 7]], now_ns += 100000);
        if (call >= 14 && lap_ns > 0)
            count++, assert_near(lap_ns, 700000, 0);
        assert_true(call < 69 || count == 8);
    }
    double lap_ns = 0;
    for (unsigned call = 0; call < 140; call++)
        lap_ns = be_laps_note(&laps, &marks[3], now_ns += 100000);
    assert_near(lap_ns, 100000, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_program_comes_near_its_best_fixed_choice),
        cmocka_unit_test(a_solver_is_at_full_speed_from_its_first_step),
        cmocka_unit_test(fresh_data_is_noticed_within_200_calls),
        cmocka_unit_test(it_follows_a_change_from_any_program_to_any_other),
        cmocka_unit_test(a_leap_in_cost_is_followed_at_once),
        cmocka_unit_test(a_stall_at_any_call_is_soon_forgotten),
        cmocka_unit_test(an_earlier_runs_choice_holds_at_once_and_a_stale_one_is_soon_dropped),
        cmocka_unit_test(noisy_gaps_seldom_take_a_loops_threads),
        cmocka_unit_test(an_estimate_from_two_stalls_does_not_last),
        cmocka_unit_test(a_lap_is_one_step_of_the_program),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
