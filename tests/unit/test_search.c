/* The search, on simulated machines with known answers. */
#include "stats/ranges.h"
#include "stats/winner.h"
#include "tests/support/simulation.h"
#include "tests/support/support.h"

enum { TRIALS = 60 };

static double serial_ns(double size) {
    return 20 + size;
}

/* Four times the rate, behind an overhead that makes the two equal at the crossing. */
static double four_threads(const world *w, int number, double size) {
    return number ? 20 + 0.75 * w->crossing + 0.25 * size : serial_ns(size);
}

static double barely_faster(const world *w, int number, double size) {
    return number ? 20 + 0.2 * w->crossing + 0.8 * size : serial_ns(size);
}

static double constant(const world *w, int number, double size) {
    return serial_ns(size) * (number ? w->crossing : 1);
}

static double lost_again(const world *w, int number, double size) {
    return number && size > 3e6 ? 1.3 * size : four_threads(w, number, size);
}

/* Level with serial from 300k to 4M. */
static double plateau(const world *w, int number, double size) {
    return serial_ns(size) * (!number ? 1 : size < 3e5 ? 1.5 : size <= 4e6 ? 1.01 : 0.7);
}

static be_crossing sweep(const world *w, uint64_t seed, double budget_s) {
    simulation *sim = simulation_of(w, seed);
    simulate(sim, budget_s * 1e9);
    return simulated_crossing(sim, 1);
}

static const world machines[] = {{.noise = 0.01, .drift = 0.01},
                                 {.noise = 0.2, .drift = 0.02},
                                 {.noise = 0.02, .drift = 0.05},
                                 {.noise = 0.02, .drift = 0.02, .slow_share = 0.15}};

static world usual(world w) {
    w.sample_ns = 3e5, w.process_ns = 1e7;
    return w;
}

static void intervals_cover_a_known_crossing(void **state) {
    for (size_t i = 0; i < 2 * BE_COUNT(machines); i++) {
        world w = usual(machines[i / 2]);
        w.true_ns = i % 2 ? barely_faster : four_threads;
        int covered = 0;
        double widths[TRIALS];
        for (int trial = 0; trial < TRIALS; trial++) {
            w.crossing = pow(10, 2.5 + 3.0 * trial / TRIALS);
            const be_crossing found = sweep(&w, trial, 3);
            covered += found.verdict == BE_CROSSES && (double)found.low <= w.crossing &&
                       w.crossing <= (double)found.high && found.low <= found.size &&
                       found.size <= found.high;
            widths[trial] = (double)found.high / fmax(1, (double)found.low);
        }
        const double width = be_middle(widths, TRIALS);
        print_message("# case %zu: %d of %d covered, typical high/low %.2f\n", i, covered, TRIALS,
                      width);
        assert_in_range(covered, TRIALS * 9 / 10, TRIALS);
        /* Covering by being vague would be easy. */
        assert_true(i % 2 || width < 1.5);
    }
}

static void a_config_against_itself_gets_no_verdict(void **state) {
    for (size_t i = 0; i < 3; i++) {
        world w = usual(machines[i]);
        w.true_ns = constant, w.crossing = 1;
        int unclear = 0;
        for (int trial = 0; trial < TRIALS; trial++)
            unclear += sweep(&w, trial, 3).verdict == BE_UNCLEAR;
        print_message("# case %zu: %d of %d unclear\n", i, unclear, TRIALS);
        assert_in_range(unclear, TRIALS * 95 / 100, TRIALS);
    }
}

static void disturbed_races_neither_move_nor_end_a_lead(void **state) {
    world w = usual((world){four_threads, .noise = 0.01, .robbed = 0.2});
    int right = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        w.crossing = pow(10, 2.5 + 3.0 * trial / TRIALS);
        const be_crossing found = sweep(&w, trial, 10);
        assert_int_equal(found.until, 0);
        right += found.verdict == BE_CROSSES && fabs((double)found.size / w.crossing - 1) < 0.1;
    }
    print_message("# %d of %d within 10%%\n", right, TRIALS);
    assert_in_range(right, TRIALS * 95 / 100, TRIALS);
}

static be_crossing clean_sweep(double (*true_ns)(const world *, int, double), double crossing) {
    const world w = usual((world){true_ns, crossing});
    return sweep(&w, 1, 100);
}

static void each_shape_gets_its_verdict(void **state) {
    assert_int_equal(clean_sweep(constant, 0.5).verdict, BE_ALWAYS);
    const be_crossing never = clean_sweep(four_threads, 1e9), level = clean_sweep(constant, 0.99),
                      plain = clean_sweep(four_threads, 21000),
                      lost = clean_sweep(lost_again, 21000), close = clean_sweep(plateau, 0);
    assert_true(never.verdict == BE_NEVER && never.largest.size == 100000000);
    assert_true(level.verdict == BE_UNCLEAR && be_is_range(&level) && level.close.from == 1);
    assert_near((double)plain.size, 21000, 200);
    assert_true(!plain.until && !be_is_range(&plain) && plain.high < 1.3 * plain.low);
    assert_int_equal(lost.verdict, BE_CROSSES);
    assert_in_range(lost.until, 2600000, 3000000);
    assert_true(be_is_range(&close) && close.close.above == BE_FASTER &&
                close.close.within < 1.051);
    assert_in_range(close.close.from, 300000, 345000);
    assert_in_range(close.close.to, 3480000, 4000000);
}

/* Two pools, one that never wins, a GPU, and a GPU that is started for each call. */
static double five_kinds(const world *w, int number, double size) {
    static const double fixed_ns[] = {20, 600, 1500, 1e5, 2e4, 3e8},
                        item_ns[] = {1, 0.5, 0.1, 3, 0.2, 0.5};
    return fixed_ns[number] + item_ns[number] * size;
}

static simulation *with_gpu(uint64_t seed, double budget_ns) {
    static const world w = {five_kinds,       .configs = 6,      .noise = 0.03,  .drift = 0.03,
                            .sample_ns = 3e5, .process_ns = 2e7, .start_ns = 3e8};
    simulation *sim = simulation_of(&w, seed);
    for (unsigned number = 1; number < w.configs; number++)
        sim->configs[number].family = number;
    sim->configs[4].start = BE_START_SHARED, sim->configs[5].start = BE_START_OWN;
    simulate(sim, budget_ns);
    return sim;
}

static void a_budget_holds_and_more_of_it_narrows_the_answers(void **state) {
    for (int budget_s = 1; budget_s <= 64; budget_s *= 2) {
        const simulation *sim = with_gpu(budget_s, budget_s * 1e9);
        const be_crossing pool = simulated_crossing(sim, 2), gpu = simulated_crossing(sim, 4);
        print_message("# %d s: %.2f s in %u processes; pool %.2f, GPU %.2f wide\n", budget_s,
                      sim->now_ns / 1e9, sim->processes, (double)pool.high / (double)pool.low,
                      (double)gpu.high / (double)gpu.low);
        assert_true(sim->now_ns < 1.1 * budget_s * 1e9);
        assert_true(budget_s < 2 || pool.verdict == BE_CROSSES);
        if (budget_s < 16)
            continue;
        assert_true(pool.high < 1.5 * pool.low && gpu.verdict == BE_CROSSES &&
                    gpu.high < (budget_s < 32 ? 2 : 1.5) * gpu.low);
        assert_int_equal(simulated_crossing(sim, 5).verdict, BE_NEVER);
        assert_int_equal(simulated_crossing(sim, 3).largest.size, 100000000);
    }
}

static void time_goes_where_the_answer_is_open(void **state) {
    const simulation *sim = with_gpu(1, 16e9);
    unsigned most_near = 0;
    BE_EACH_MEASUREMENT(m, &sim->study) {
        const unsigned processes = be_process_count(&m->samples);
        if (m->number == 3 && m->size < 1000) /* over a hundred times as slow */
            assert_in_range(processes, 1, 6);
        if (m->number == 3 && m->size == 100000000)
            assert_in_range(processes, 1, 3);
        if (m->number == 2 && m->size > 1000 && m->size < 2500)
            most_near = BE_MAX(most_near, processes);
    }
    assert_true(most_near >= 6);
}

static void what_cannot_fit_is_foreseen(void **state) {
    const world w = {four_threads, 1000, .sample_ns = 1e8};
    simulation *sim = simulation_of(&w, 1);
    sim->search.every_size = true, sim->search.own_sizes = false;
    simulate(sim, 1e9);
    assert_int_equal(sim->study.count, 2 * sim->search.sizes.count);
    assert_true(sim->first_forecast_ns < 1.5 * sim->now_ns &&
                sim->now_ns < 1.5 * sim->first_forecast_ns);
}

static void a_far_size_runs_only_if_it_fits(void **state) {
    const world w = usual((world){four_threads, 1000});
    for (int fits = 0; fits < 2; fits++) {
        simulation *sim = simulation_of(&w, 1);
        sim->search.own_sizes = false;
        sim->search.sizes = (be_list){4, {1, 2, 4, fits ? 100000000 : 10000000000}};
        simulate(sim, 2e9);
        assert_true(sim->now_ns < 2.2e9);
        assert_int_equal(simulated_crossing(sim, 1).largest.size == sim->search.sizes.values[3],
                         fits);
    }
}

static bool third_only_at_100m(void *subject, int number, uint64_t size) {
    return number < 2 || size == 100000000;
}

static void a_config_for_sizes_beyond_the_first_pass_is_measured(void **state) {
    const world w = usual((world){four_threads, 1000, 3});
    simulation *sim = simulation_of(&w, 1);
    sim->search.pair_count = 0, sim->search.best = sim->search.grid_only = true;
    sim->chosen = (const bool[]){true, true, false};
    simulate(sim, 3e9);
    sim->search.can_run = third_only_at_100m;
    static be_tasks tasks;
    assert_ok(
        be_search_next(&sim->search, &sim->study, (be_time_left){.left_ns = 1e12}, &tasks, &error));
    const be_task *task = be_tasks_find(&tasks, (be_cell){.size = 100000000});
    assert_true(task && task->cases[2]);
}

/* As sorts do: the best changes at 40 and at 3,000, and the fourth is never the best. The world's
 * crossing says how they are listed, as one digit for each. */
static int kind_of(const world *w, int number) {
    return (int)(w->crossing / pow(10, number)) % 10;
}

static double sorts(const world *w, int number, double size) {
    const double times_ns[] = {size * size, 20 * size + 800, 10 * size + 30800, 30 * size + 2000};
    return times_ns[kind_of(w, number)];
}

static void the_best_of_several_does_not_depend_on_their_order(void **state) {
    static const double orders[] = {3210, 123, 3120, 1032, 2301, 231};
    for (size_t i = 0; i < BE_COUNT(orders); i++) {
        const world w = {sorts, orders[i], 4, .noise = 0.02, .sample_ns = 1e6, .one_round = true};
        simulation *sim = simulation_of(&w, i);
        sim->search.pair_count = 0, sim->search.best = true, sim->search.with_first = false;
        sim->search.sizes.count = 15;
        simulate(sim, 20e9);
        be_ranges ranges;
        be_ranges_find(&sim->study, NULL, &ranges);
        assert_int_equal(ranges.count, 3);
        for (size_t at = 0; at < ranges.count; at++)
            assert_int_equal(kind_of(&w, ranges.at[at].best->number), at);
        assert_near((double)ranges.at[1].from, 40, 4);
        assert_near((double)ranges.at[2].from, 3000, 300);
    }
}

/* A narrow valley that runs across two knobs of ten values, and is lowest at number 137. */
static double valley(const world *w, int number, double size) {
    const int a = number % 10, b = number / 10 % 10;
    return 1e6 * (1 + 0.15 * abs(a + b - 10) + 0.06 * abs(a - b - 4)) * (number >= 100 ? 1 : 1.2);
}

static void a_noisy_race_finds_the_valley_in_few_runs(void **state) {
    const world w = {valley, .configs = 200, .noise = 0.05, .one_round = true};
    int found = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        simulation *sim = simulation_of(&w, seed);
        sim->search.pair_count = 0, sim->search.best = true, sim->search.with_first = false;
        sim->search.sizes = (be_list){1, {0}};
        simulate(sim, 1.2e9);
        bool finalists[BE_MOST_CONFIGS] = {false};
        be_mark_finalists(&sim->study, finalists);
        sim->chosen = finalists;
        sim->search.group = BE_CONFIRMING_GROUP, sim->search.first_race = BE_CONFIRMING_RACE;
        sim->search.least_processes = BE_MIN_SAMPLES;
        simulate(sim, 0.1e9);
        assert_in_range(sim->samples, 200, 450);
        assert_true(valley(&w, be_winner(&sim->study)->number, 0) < 1.25e6);
        found += be_winner(&sim->study)->number == 137;
    }
    print_message("# found in %d of %d\n", found, TRIALS);
    assert_in_range(found, TRIALS * 9 / 10, TRIALS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_cover_a_known_crossing),
        cmocka_unit_test(a_config_against_itself_gets_no_verdict),
        cmocka_unit_test(disturbed_races_neither_move_nor_end_a_lead),
        cmocka_unit_test(each_shape_gets_its_verdict),
        cmocka_unit_test(a_budget_holds_and_more_of_it_narrows_the_answers),
        cmocka_unit_test(time_goes_where_the_answer_is_open),
        cmocka_unit_test(what_cannot_fit_is_foreseen),
        cmocka_unit_test(a_far_size_runs_only_if_it_fits),
        cmocka_unit_test(a_config_for_sizes_beyond_the_first_pass_is_measured),
        cmocka_unit_test(the_best_of_several_does_not_depend_on_their_order),
        cmocka_unit_test(a_noisy_race_finds_the_valley_in_few_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
