/* The sampler on a fake clock. */
#include "harness/timing/sampler.h"
#include "subjects/workload/caller.h"
#include "tests/support/support.h"

#include <math.h>

typedef struct actor {
    double call_ns, noise, cold_ns;
    int fail_at_turn, turns, first_places, calls;
    bool cold, apart;
} actor;

static struct {
    double now_ns, drift;
    be_random random;
    int rounds, disturbed_round, entered, overlaps, turns_in_round, switches;
    bool apart;
    unsigned most_rounds;
} world;

static int64_t now_ns(void *context) {
    world.now_ns += 25;
    return (int64_t)world.now_ns;
}

static bool disturbed(void *context) {
    world.turns_in_round = 0;
    return world.rounds++ == world.disturbed_round;
}

static be_status enter(void *self, be_error *failure) {
    actor *who = self;
    if (++who->turns == who->fail_at_turn)
        return BE_FAIL(failure, BE_FAILED, "as asked");
    who->cold = true;
    who->first_places += world.turns_in_round++ == 0;
    world.overlaps += world.entered++;
    world.switches += world.apart != who->apart;
    world.apart = who->apart;
    return BE_OK;
}

static void leave(void *self) {
    world.entered--;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *failure) {
    actor *who = self;
    const double speed =
        exp(who->noise * random_normal(&world.random) + world.drift * world.rounds);
    world.now_ns += (double)calls * who->call_ns * speed + (who->cold ? who->cold_ns : 0);
    who->cold = false;
    who->calls += (int)calls;
    return BE_OK;
}

static int64_t three_cpus(void *self) {
    return (int64_t)(3 * world.now_ns);
}

static be_timed timed[4];

static void sample(actor *actors, size_t count, double budget_ns) {
    be_random order = {.seed = 3};
    for (size_t i = 0; i < count; i++)
        timed[i] = (be_timed){.self = &actors[i],
                              .run = run,
                              .enter = enter,
                              .leave = leave,
                              .cpu_ns = three_cpus,
                              .apart = actors[i].apart};
    const be_sampler sampler = {.now_ns = now_ns,
                                .disturbed = disturbed,
                                .random = &order,
                                .budget_ns = budget_ns,
                                .precision = 0.02,
                                .most_rounds = world.most_rounds};
    be_sample(&sampler, timed, count);
}

static double median_of(size_t index) {
    return be_median(timed[index].samples.ns, timed[index].samples.count).median;
}

static int reset(void **state) {
    memset(&world, 0, sizeof world);
    return 0;
}

static void short_calls_are_batched_and_warmed_up(void **state) {
    reset(state);
    actor actors[] = {{.call_ns = 2, .cold_ns = 500e3},
                      {.call_ns = 3e6, .cold_ns = 1e6},
                      {.call_ns = 7e6, .cold_ns = 2e6},
                      {.call_ns = 50e6}};
    sample(actors, 4, 1e12);
    assert_near(median_of(0), 2, 0.002);
    assert_near(timed[0].samples.busy_cpus, 3, 0.01);
    assert_near(median_of(1), 3e6, 100);
    assert_near(timed[2].samples.ns[0], 7e6, 100);
    assert_int_equal(actors[3].calls, timed[3].samples.count);
    assert_int_equal(timed[1].samples.batch, 1);
    assert_int_equal(timed[0].samples.stop, BE_STOP_PRECISION);
    assert_int_equal(world.overlaps, 0);
}

/* Serial writes and reads in 300 and calls in 100. The pool calls in 60, but its caller then needs
 * 400, since the workers have taken its cache lines. */
static void a_fresh_sample_pays_for_what_it_costs_the_caller(void **state) {
    static be_caller serial = {.pattern.cache = BE_CACHE_FRESH,
                               .rounds = 2,
                               .touch_ns = {300, 330}},
                     pool = {.pattern.cache = BE_CACHE_FRESH, .rounds = 2, .touch_ns = {400, 430}};
    timed[0] = (be_timed){.samples = {2, {400, 430}, .busy_cpus = 1}};
    timed[1] = (be_timed){.samples = {2, {460, 490}, .busy_cpus = 2}};
    be_caller_deduct(&serial, &serial, &timed[0]);
    be_caller_deduct(&pool, &serial, &timed[1]);
    assert_memory_equal(timed[0].samples.ns, ((double[]){100, 100}), 2 * sizeof(double));
    assert_memory_equal(timed[1].samples.ns, ((double[]){160, 160}), 2 * sizeof(double));
    assert_near(timed[0].samples.busy_cpus, 1, 1e-9);
    be_samples ratios;
    be_samples_divide(&timed[1].samples, &timed[0].samples, true, &ratios);
    assert_near(ratios.ns[0], 460.0 / 400, 1e-6);
    be_samples_divide(&timed[1].samples, &timed[0].samples, false, &ratios);
    assert_near(ratios.ns[0], 1.6, 1e-6);
}

static void the_budget_stops_noisy_sampling(void **state) {
    reset(state);
    sample((actor[]){{.call_ns = 1e6, .noise = 0.5}}, 1, 100e6);
    assert_int_equal(timed[0].samples.stop, BE_STOP_BUDGET);
    assert_near(world.now_ns, 100e6, 5e6);
    sample((actor[]){{.call_ns = 1e6, .noise = 0.5}}, 1, 1);
    assert_int_equal(timed[0].samples.count, BE_MIN_SAMPLES);
}

static void shuffled_rounds_cancel_drift(void **state) {
    reset(state);
    world.drift = 0.01;
    actor actors[] = {{.call_ns = 1e6}, {.call_ns = 1.1e6}};
    sample(actors, 2, 1e12);
    assert_int_equal(timed[0].samples.stop, BE_STOP_ROUNDS);
    be_samples ratios;
    be_samples_divide(&timed[1].samples, &timed[0].samples, false, &ratios);
    assert_int_equal(ratios.count, BE_USUAL_MOST_ROUNDS);
    const be_interval ratio = be_over_processes(&ratios);
    assert_near(ratio.low, 1.1, 1e-3);
    assert_near(ratio.high, 1.1, 1e-3);
    assert_in_range(actors[0].first_places, 75, 125);
}

static void disturbed_rounds_are_kept_and_flagged(void **state) {
    reset(state);
    world.disturbed_round = 4;
    sample((actor[]){{.call_ns = 1e6}}, 1, 1e12);
    assert_int_equal(timed[0].samples.count, world.rounds - 1);
    assert_int_equal(be_flagged_count(&timed[0].samples), 1);
    assert_true(timed[0].samples.flagged[3]);
}

static void a_failure_puts_out_only_its_contender(void **state) {
    reset(state);
    actor actors[] = {{.call_ns = 1e6}, {.call_ns = 1e6, .fail_at_turn = 3}};
    sample(actors, 2, 1e12);
    assert_int_equal(timed[1].status, BE_FAILED);
    assert_int_equal(actors[1].turns, 3);
    assert_near(median_of(0), 1e6, 100);
}

static void a_brief_sampling_takes_one_to_its_most_rounds(void **state) {
    reset(state);
    world.most_rounds = 5;
    sample((actor[]){{.call_ns = 20e6}, {.call_ns = 50e6}}, 2, 1);
    assert_int_equal(timed[0].samples.count, 1);
    assert_near(timed[1].spent_ns, 50e6, 1e4);
    sample((actor[]){{.call_ns = 1e6}}, 1, 1e12);
    assert_int_equal(timed[0].samples.count, 5);
}

static void slow_switches_happen_once_a_round(void **state) {
    reset(state);
    sample((actor[]){{.call_ns = 1e6},
                     {.call_ns = 1e6, .apart = true},
                     {.call_ns = 1e6},
                     {.call_ns = 1e6, .apart = true}},
           4, 1e12);
    assert_int_equal(world.switches, timed[0].samples.count);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(short_calls_are_batched_and_warmed_up),
        cmocka_unit_test(a_fresh_sample_pays_for_what_it_costs_the_caller),
        cmocka_unit_test(the_budget_stops_noisy_sampling),
        cmocka_unit_test(shuffled_rounds_cancel_drift),
        cmocka_unit_test(disturbed_rounds_are_kept_and_flagged),
        cmocka_unit_test(a_failure_puts_out_only_its_contender),
        cmocka_unit_test(a_brief_sampling_takes_one_to_its_most_rounds),
        cmocka_unit_test(slow_switches_happen_once_a_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
