/* Intervals over processes, and two speeds, on made-up samples. */
#include "records/samples.h"
#include "tests/support/support.h"

enum { TRIALS = 1000, ROUNDS = 12 };

/* Around a true median of 100. Each process has a speed of its own, and so has each sample. */
static be_samples made_up(be_random *random, unsigned processes, double drift, double noise) {
    be_samples samples = {0};
    for (unsigned process = 0; process < processes; process++) {
        const double own = 100 * exp(drift * random_normal(random));
        for (int round = 0; round < ROUNDS; round++) {
            samples.process[samples.count] = (uint16_t)process;
            samples.ns[samples.count++] = own * exp(noise * random_normal(random));
        }
    }
    return samples;
}

static void an_interval_covers_what_moves_between_processes(void **state) {
    be_random random = {.seed = 1};
    for (unsigned processes = 6; processes <= 12; processes += 3) {
        int held = 0, held_if_pooled = 0;
        double widths = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            const be_samples samples = made_up(&random, processes, 0.1, 0.01);
            const be_interval time = be_samples_time(&samples),
                              pooled = be_median(samples.ns, samples.count);
            held += time.low <= 100 && 100 <= time.high;
            held_if_pooled += pooled.low <= 100 && 100 <= pooled.high;
            widths += log(time.high / time.low) / TRIALS;
        }
        assert_in_range(held, 940, 990);
        assert_in_range(held_if_pooled, 0, 700);
        assert_true(widths < 0.3);
    }
}

static void a_quiet_machine_gets_a_narrow_interval(void **state) {
    const be_samples samples = made_up(&(be_random){.seed = 2}, 6, 0.001, 0.01);
    const be_interval time = be_samples_time(&samples);
    assert_true(time.high / time.low < 1.02);
}

static void ratios_pair_only_the_rounds_of_one_process(void **state) {
    const be_samples all = {6, {10, 10, 70, 70, 30, 30}, .process = {0, 0, 1, 1, 2, 2}},
                     some = {3, {20, 60, 60}, .process = {0, 2, 2}};
    be_samples ratios;
    be_samples_divide(&some, &all, true, &ratios);
    assert_int_equal(ratios.count, 3);
    const be_interval ratio = be_over_processes(&ratios);
    assert_true(ratio.low == 2 && ratio.high == 2);
}

static void two_speeds_are_found_and_both_lie_in_the_interval(void **state) {
    be_random random = {.seed = 3};
    for (int trial = 0; trial < 100; trial++) {
        be_samples samples = made_up(&random, 6, 0.02, 0.03);
        /* In every process alike, so that no process's median shows the slow one. */
        for (size_t i = 0; i < samples.count; i += 3)
            samples.ns[i] *= 3;
        be_speeds speeds;
        assert_true(be_two_speeds(&samples, &speeds));
        assert_near(speeds.fast_ns, 100, 5);
        assert_near(speeds.slow_ns, 300, 15);
        assert_near(speeds.slow_share, 1 / 3.0, 1e-9);
        assert_true(be_samples_time(&samples).high >= speeds.slow_ns);
    }
}

static void one_broad_speed_is_seldom_taken_for_two(void **state) {
    be_random random = {.seed = 4};
    int found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        const be_samples samples = made_up(&random, 6, 0.1, 0.02 * (1 + trial % 20));
        found += be_two_speeds(&samples, &(be_speeds){0});
    }
    assert_in_range(found, 0, TRIALS / 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_interval_covers_what_moves_between_processes),
        cmocka_unit_test(a_quiet_machine_gets_a_narrow_interval),
        cmocka_unit_test(ratios_pair_only_the_rounds_of_one_process),
        cmocka_unit_test(two_speeds_are_found_and_both_lie_in_the_interval),
        cmocka_unit_test(one_broad_speed_is_seldom_taken_for_two),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
