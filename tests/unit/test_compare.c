/* Comparing made-up runs, whose drift is far wider than their own intervals. */
#include "compare/comparison.h"
#include "tests/support/support.h"

#include <stdlib.h>

enum { CURVES = 30, SIZES = 10 };

/* The whole run drifts, and each curve, and each point. One point in fifty is a spike. */
static be_digest make_run(be_random *random, double drift, const char *model) {
    be_digest run = {.header = json_pack("{s{ss}}", "machine", "model", model),
                     .count = CURVES * SIZES,
                     .figures = calloc(CURVES * SIZES, sizeof(be_figure))};
    const double whole = 0.02 * random_normal(random);
    for (int curve = 0; curve < CURVES; curve++) {
        const double own = whole + 0.02 * random_normal(random);
        for (int at = 0; at < SIZES; at++) {
            const double ns = (100 + pow(10, at)) * exp(own + drift * random_normal(random)) *
                              (be_random_unit(random) < 0.02 ? 3 : 1);
            be_figure *figure = &run.figures[curve * SIZES + at];
            *figure = (be_figure){.executor = be_executors[0],
                                  .size = (uint64_t)pow(10, at),
                                  .value = {ns, ns * 0.995, ns * 1.005}};
            snprintf(figure->key, sizeof figure->key, "%d", curve);
        }
    }
    return run;
}

static void slow_down(be_digest *run, size_t figures, double factor) {
    for (be_figure *figure = run->figures; figure < run->figures + figures; figure++)
        figure->value = (be_interval){figure->value.median * factor, figure->value.low * factor,
                                      figure->value.high * factor};
}

static void free_all(be_comparison *comparison, be_digest *runs, size_t count) {
    be_comparison_free(comparison);
    for (size_t i = 0; i < count; i++)
        be_digest_free(&runs[i]);
}

static void drift_alone_seldom_moves_any_row(void **state) {
    be_random random = {.seed = 1};
    size_t alarms = 0;
    for (int trial = 0; trial < 200; trial++) {
        const double drift = 0.01 * (1 + trial % 20);
        be_digest runs[] = {make_run(&random, drift, "x"), make_run(&random, drift, "x")};
        be_comparison comparison;
        assert_ok(be_compare(runs, 2, false, &comparison, &error));
        assert_int_equal(comparison.contrasts->count, 2 * CURVES);
        assert_true(20 * comparison.contrasts->moved < comparison.contrasts->count);
        alarms += comparison.contrasts->moved > 0;
        free_all(&comparison, runs, 2);
    }
    assert_in_range(alarms, 0, 15);
}

/* Every figure of the second run is 30% slower, but has too wide an interval to show that alone. */
static size_t regressions_when_the_machine_is(float slower) {
    be_random random = {.seed = 7};
    be_digest runs[] = {make_run(&random, 0.03, "x"), make_run(&random, 0.03, "x")};
    for (size_t i = 0; i < 2 * CURVES * SIZES; i++) {
        be_figure *figure = &runs[i % 2].figures[i / 2];
        figure->value.low /= 1.6, figure->value.high *= 1.6;
        figure->replicated = true;
        figure->reference_ns[BE_REFERENCE_ARITHMETIC] = i % 2 ? 1000 * slower : 1000;
        figure->reference_ns[BE_REFERENCE_HAND_OVER] = i % 2 ? 900 : 300;
    }
    slow_down(&runs[1], CURVES * SIZES, 1.3);
    be_comparison comparison;
    assert_ok(be_compare(runs, 2, false, &comparison, &error));
    const size_t regressions = be_regressions(&comparison, 0.2);
    free_all(&comparison, runs, 2);
    return regressions;
}

static void a_whole_curve_shows_a_slowdown_unless_the_machine_had_it_too(void **state) {
    assert_in_range(regressions_when_the_machine_is(1), 0.9 * CURVES, CURVES);
    assert_in_range(regressions_when_the_machine_is(0.7F), 0.9 * CURVES, CURVES);
    assert_int_equal(regressions_when_the_machine_is(1.3F), 0);
}

static void replicated_figures_need_no_assumed_drift(void **state) {
    for (int replicated = 0; replicated < 2; replicated++) {
        be_digest runs[] = {make_run(&(be_random){.seed = 5}, 0, "x"),
                            make_run(&(be_random){.seed = 5}, 0, "x")};
        for (size_t i = 0; i < CURVES * SIZES; i++)
            runs[0].figures[i].replicated = runs[1].figures[i].replicated = replicated;
        slow_down(&runs[1], SIZES, 1.1);
        be_comparison comparison;
        assert_ok(be_compare(runs, 2, false, &comparison, &error));
        assert_int_equal(comparison.contrasts->moved, replicated ? 2 : 0);
        free_all(&comparison, runs, 2);
    }
}

static void one_slower_curve_trips_the_gate_unless_it_was_disturbed(void **state) {
    be_random random = {.seed = 2};
    size_t caught = 0;
    for (int trial = 0; trial < 100; trial++) {
        be_digest runs[] = {make_run(&random, 0.02, "x"), make_run(&random, 0.02, "x")};
        slow_down(&runs[1], SIZES, 1.5);
        for (int at = 0; at < SIZES; at++)
            runs[1].figures[at].disturbed = trial % 2;
        be_comparison comparison;
        assert_ok(be_compare(runs, 2, false, &comparison, &error));
        caught += trial % 2 == 0 && be_regressions(&comparison, 0.2) > 0;
        assert_int_equal(be_regressions(&comparison, 5), 0);
        assert_false(trial % 2 && comparison.contrasts->changes->moved);
        free_all(&comparison, runs, 2);
    }
    assert_in_range(caught, 47, 50);
}

static bool break_even_moved(be_interval before, be_interval after) {
    const be_digest runs[] = {
        {.count = 1,
         .figures = &(be_figure){.executor = be_executors[0], .break_even = true, .value = before}},
        {.count = 1,
         .figures = &(be_figure){.executor = be_executors[0], .break_even = true, .value = after}}};
    be_contrast contrast;
    assert_ok(be_contrast_of(&runs[0], &runs[1], 1, &contrast, &error));
    assert_false(be_is_regression(contrast.changes, 0.01));
    free(contrast.changes);
    return contrast.moved;
}

static void a_break_even_beyond_the_sizes_tried_is_only_a_bound(void **state) {
    const be_interval crossing = {1000, 900, 1100}, never = {1e6, 1e6, INFINITY},
                      always = {1, 0, 1};
    assert_true(break_even_moved(crossing, (be_interval){5000, 4000, 6000}));
    assert_false(break_even_moved(crossing, (be_interval){1300, 1200, 1400}));
    assert_true(break_even_moved(crossing, never) && break_even_moved(never, always));
    assert_false(break_even_moved(crossing, (be_interval){500, 500, INFINITY}));
    assert_false(break_even_moved(never, never) || break_even_moved(always, always));
}

static void outliers_are_found_within_like_hardware(void **state) {
    enum { RUNS = 200, ODD = 77 };
    static be_digest runs[RUNS];
    be_random random = {.seed = 3};
    for (int i = 0; i < RUNS; i++) {
        runs[i] = make_run(&random, 0.03, i % 2 ? "old" : "new");
        slow_down(&runs[i], runs[i].count, i % 2 ? 3 : 1);
    }
    slow_down(&runs[ODD], 5 * SIZES, 2);
    be_comparison comparison;
    assert_ok(be_compare(runs, RUNS, false, &comparison, &error));
    assert_int_equal(comparison.group_count, 2);
    assert_int_equal(comparison.groups[0].outlier_count, 0);
    assert_int_equal(comparison.groups[1].outlier_count, 1);
    assert_ptr_equal(comparison.groups[1].outliers->after, &runs[ODD]);
    assert_near(comparison.contrasts->changes->ratio.median, 3, 0.1);
    free_all(&comparison, runs, RUNS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_curve_shows_a_slowdown_unless_the_machine_had_it_too),
        cmocka_unit_test(replicated_figures_need_no_assumed_drift),
        cmocka_unit_test(drift_alone_seldom_moves_any_row),
        cmocka_unit_test(one_slower_curve_trips_the_gate_unless_it_was_disturbed),
        cmocka_unit_test(a_break_even_beyond_the_sizes_tried_is_only_a_bound),
        cmocka_unit_test(outliers_are_found_within_like_hardware),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
