/* The analysis on made-up samples. */
#include "stats/model.h"
#include "stats/pairs.h"
#include "tests/support/support.h"

#include <math.h>

static void a_crossing_waits_for_fresh_samples_on_both_sides(void **state) {
    const be_interval loss = {2, 1.9, 2.1}, win = {0.5, 0.45, 0.55};
    be_duels duels = {4, {{1, loss}, {10, loss}, {11, win}, {100, win}}};
    assert_int_equal(be_crossing_find(&duels).verdict, BE_UNCLEAR);
    assert_int_equal(be_crossing_find(&duels).confirm[0], 10);
    be_duels_add(&duels, (be_duel){10, loss});
    assert_int_equal(be_crossing_find(&duels).confirm[0], 11);
    be_duels_add(&duels, (be_duel){11, loss});
    assert_int_equal(be_crossing_find(&duels).verdict, BE_UNCLEAR);
    be_duels_add(&duels, (be_duel){100, win});
    const be_crossing found = be_crossing_find(&duels);
    assert_int_equal(found.verdict, BE_CROSSES);
    assert_int_equal(found.low, 10);
    assert_int_equal(found.high, 100);
}

static be_crossing with_races_that_disagree(be_duel odd_one) {
    const be_interval loss = {2, 1.9, 2.1}, win = {0.5, 0.45, 0.55};
    static const uint64_t sizes[] = {20, 80, 120, 500, 100000};
    be_duels duels = {2, {{100, loss}, {100, win}}};
    for (size_t i = 0; i < 2 * BE_COUNT(sizes); i++)
        be_duels_add(&duels, (be_duel){sizes[i / 2], sizes[i / 2] < 100 ? loss : win});
    be_duels_add(&duels, odd_one);
    return be_crossing_find(&duels);
}

/* Such races widen the margin, which must not hide a nearby result that speaks against the rest. */
static void a_wide_margin_hides_no_nearby_result(void **state) {
    const be_interval behind = {1.08, 1.07, 1.09}, ahead = {0.92, 0.91, 0.93};
    const struct {
        be_duel odd_one;
        uint64_t low, high;
    } cases[] = {{{200, behind}, 80, 500},
                 {{50, ahead}, 20, 120},
                 {{200, ahead}, 80, 120},
                 {{200, behind, .disturbed = true}, 80, 120},
                 {{50000, behind}, 80, 120}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const be_crossing found = with_races_that_disagree(cases[i].odd_one);
        assert_int_equal(found.verdict, BE_CROSSES);
        assert_int_equal(found.low, cases[i].low);
        assert_int_equal(found.high, cases[i].high);
    }
}

static void a_lone_win_names_the_loss_before_it(void **state) {
    const be_interval loss = {2, 1.9, 2.1}, win = {0.5, 0.45, 0.55};
    const be_crossing found = be_crossing_find(&(be_duels){3, {{1, loss}, {10, loss}, {100, win}}});
    assert_int_equal(found.verdict, BE_UNCLEAR);
    assert_int_equal(found.low, 10);
    assert_int_equal(found.high, 100);
}

static void always_and_never_admit_no_exception(void **state) {
    const be_interval loss = {2, 1.9, 2.1}, win = {0.5, 0.45, 0.55}, behind = {1.5, 0.9, 2},
                      level = {0.999, 0.9, 1.1};
    static be_duels cases[3];
    cases[0] = (be_duels){5, {{1, win}, {2, win}, {3, behind}, {4, behind}, {5, win}}};
    cases[1] = (be_duels){5, {{1, win}, {2, win}, {3, level}, {4, level}, {5, level}}};
    cases[2] = (be_duels){4, {{1, loss}, {10, loss}, {100, win}, {1000, loss}}};
    for (size_t i = 0; i < BE_COUNT(cases); i++)
        assert_int_equal(be_crossing_find(&cases[i]).verdict, BE_UNCLEAR);
    assert_int_equal(be_crossing_find(&cases[2]).confirm[0], 100);
}

static void the_model_recovers_overhead_and_rate(void **state) {
    be_random random = {.seed = 1};
    double sizes[25], times_ns[25];
    for (int i = 0; i < 25; i++) {
        sizes[i] = pow(10, i / 3.0);
        times_ns[i] = (900 + 0.25 * sizes[i]) * exp(0.02 * random_normal(&random));
    }
    be_model model = be_model_fit(sizes, times_ns, 25);
    assert_near(model.overhead_ns, 900, 18);
    assert_near(model.item_ns, 0.25, 0.005);
    assert_near(model.typical_error, 0.0135, 0.007); /* the median of |N(0, 0.02)| */
    times_ns[0] /= 4, times_ns[1] /= 2;
    model = be_model_fit(sizes, times_ns, 25);
    assert_near(model.overhead_ns, 900, 45);
    assert_near(model.worst_error, 3, 0.3);
    model = be_model_fit((double[]){1, 10, 100}, (double[]){52, 50, 48}, 3);
    assert_near(model.item_ns, 0, 0);
    assert_near(model.overhead_ns, 50, 0.2);
}

static void one_off_costs_are_repaid_only_by_a_clear_lead(void **state) {
    static be_measurement slow = {.time = {.median = 1000}}, fast = {.time = {.median = 400}};
    be_duel duel = {.ratio = {0.4, 0.39, 0.41}, .baseline = &slow, .challenger = &fast};
    assert_near(be_calls_to_repay(&duel, 6001), 11, 0);
    duel.ratio.high = 1.1;
    assert_near(be_calls_to_repay(&duel, 6001), 0, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crossing_waits_for_fresh_samples_on_both_sides),
        cmocka_unit_test(a_wide_margin_hides_no_nearby_result),
        cmocka_unit_test(a_lone_win_names_the_loss_before_it),
        cmocka_unit_test(always_and_never_admit_no_exception),
        cmocka_unit_test(the_model_recovers_overhead_and_rate),
        cmocka_unit_test(one_off_costs_are_repaid_only_by_a_clear_lead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
