/* Several host threads at once, and how a plan finds its fastest method. */
#include "base/clock.h"
#include "experiments/feeders/records.h"
#include "experiments/lab/kernels.h"
#include "kernels/workloads.h"
#include "report/sections/callers.h"
#include "runtime/trial.h"
#include "subjects/workload/caller_threads.h"
#include "subjects/workload/configs.h"
#include "subjects/workload/race.h"
#include "tests/support/fake_gpu.h"
#include "tests/support/support.h"

#include <stdlib.h>

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker names these */
static int (*fake_launch)(const be_range *range);
int __wrap_be_polynomial_enqueue(const be_range *range);
const be_classic_kernels *__wrap_be_cuda_classics(void);

int __wrap_be_polynomial_enqueue(const be_range *range) {
    return fake_launch(range);
}

const be_classic_kernels *__wrap_be_cuda_classics(void) {
    return NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void a_trial_keeps_the_fastest_in_spite_of_cold_calls_and_spikes(void **state) {
    for (unsigned best = 0; best < BE_MOST_METHODS; best++) {
        be_trial trial = {.count = BE_MOST_METHODS};
        trial.out[(best + 1) % BE_MOST_METHODS] = true;
        unsigned calls = 0;
        for (bool done = false; !done; calls++) {
            const double ns = trial.current == best ? 100 : trial.out[trial.current] ? 1 : 110;
            done = be_trial_note(
                &trial, trial.current == best && (calls % 2 == 0 || trial.rounds % 3) ? 1e4 : ns);
        }
        assert_int_equal(trial.current, best);
        const unsigned a_round = 2 * (BE_MOST_METHODS - 1);
        assert_in_range(calls, 3 * a_round, 2 + BE_MOST_TRIALS * a_round);
    }
}

static void a_trial_waits_for_a_method_that_is_slow_to_warm_up(void **state) {
    be_trial trial = {.count = 2, .warm_up_ns[1] = 400};
    double in_use_ns = 0;
    for (bool done = false; !done;) {
        const double ns = trial.current == 0 ? 15 : in_use_ns < 300 ? 100 : 10;
        in_use_ns = trial.current == 0 ? 0 : in_use_ns + ns;
        done = be_trial_note(&trial, ns);
    }
    assert_int_equal(trial.current, 1);
}

static void percentiles_are_within_a_bin_of_the_sorted_times(void **state) {
    enum { COUNT = 10000 };
    static double times_ns[COUNT];
    for (uint64_t seed = 0; seed < 20; seed++) {
        be_latencies halves[2] = {0};
        be_random random = {.seed = seed};
        for (size_t i = 0; i < COUNT; i++)
            be_latencies_add(&halves[i % 2],
                             times_ns[i] = 30 * pow(2 + (double)seed, 5 * be_random_unit(&random)));
        be_latencies_merge(halves, halves + 1);
        assert_near(be_latencies_at(halves, 0.5) / be_middle(times_ns, COUNT), 1, 0.0625);
        assert_near(be_latencies_at(halves, 0.99) / times_ns[COUNT * 99 / 100], 1, 0.0625);
    }
    assert_near(be_latencies_at(&(be_latencies){0}, 0.5), 0, 0);
}

static void callers_get_neighbouring_cpus_and_share_none(void **state) {
    be_machine whole = {.usable_cpus = 8};
    assert_ok(be_topology_load(&whole.topology, "pack:2 numa:1 core:4 pu:1", &error));
    static const unsigned cases[][4] = {
        {1, 0, 0, 8}, {2, 1, 4, 4}, {3, 2, 4, 2}, {8, 7, 7, 1}, {20, 9, 1, 1}};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_machine share;
        assert_ok(be_machine_share(&whole, cases[i][1], cases[i][0], &share, &error));
        assert_int_equal(share.usable_cpus, cases[i][3]);
        assert_int_equal(share.topology.cpu_count, cases[i][3]);
        for (unsigned cpu = 0; cpu < share.usable_cpus; cpu++)
            assert_int_equal(share.topology.cpus[cpu].os_index, cases[i][2] + cpu);
        be_machine_free(&share);
    }
    be_machine_free(&whole);
}

/* Member k claims that each step took k + 1 ms. */
static be_status made_up_step(void *failing, unsigned member, uint64_t steps, double *elapsed_ns,
                              be_error *failure) {
    *elapsed_ns += 1e6 * (member + 1) * (double)steps;
    return failing && member == 1 ? BE_FAIL(failure, BE_FAILED, "the second failed") : BE_OK;
}

static void a_sample_is_the_callers_over_the_sum_of_their_rates(void **state) {
    be_caller_threads team;
    assert_ok(be_caller_threads_open(&team, *state, 4, &error));
    be_concurrent_calls concurrent = {
        .team = &team, .callers = 3, .jobs = 10, .step = made_up_step, .self_timed = true};
    be_measurement m = {0};
    assert_ok(be_concurrent_calls_sample(&concurrent, &m.time.median, &error));
    be_concurrent_calls_describe(&concurrent, &m);
    assert_near(be_calls_per_s(&m), 10 * (1000 + 500 + 1000.0 / 3), 1e-6);
    assert_near(m.call_p99_ns, 3e6, 0.2e6);
    concurrent.context = &concurrent;
    assert_fails(be_concurrent_calls_sample(&concurrent, &m.time.median, &error), BE_FAILED,
                 "the second failed");
    be_caller_threads_close(&team);
}

/* Member 0 gets through only once the others have left the lock alone for 50 ms. */
static be_status unfair_step(void *context, unsigned member, uint64_t steps, double *elapsed_ns,
                             be_error *failure) {
    atomic_int_least64_t *taken_ns = context;
    *elapsed_ns += 1e6 * (double)steps;
    if (member > 0)
        atomic_store(taken_ns, be_now_ns());
    for (const int64_t start_ns = be_now_ns();
         member == 0 && be_since_ns(atomic_load(taken_ns)) < 50e6; be_sleep_ns(1000000))
        if (be_since_ns(start_ns) > 20e9)
            return BE_FAIL(failure, BE_FAILED, "it was shut out");
    return BE_OK;
}

static void a_turn_ends_although_one_caller_is_shut_out(void **state) {
    be_caller_threads team;
    assert_ok(be_caller_threads_open(&team, *state, 2, &error));
    atomic_int_least64_t taken_ns = be_now_ns();
    be_concurrent_calls concurrent = {
        .team = &team, .callers = 2, .context = &taken_ns, .step = unfair_step, .self_timed = true};
    double call_ns = 0;
    assert_ok(be_concurrent_calls_sample(&concurrent, &call_ns, &error));
    assert_near(call_ns, 1e6, 1);
    be_caller_threads_close(&team);
}

static be_bench bench_on(be_rig *rig, be_journal *journal) {
    assert_ok(be_journal_open(journal, NULL, json_object(), &error));
    assert_ok(be_journal_add(journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
    return (be_bench){.rig = rig, .journal = journal, .seed = 1, .replica.count = BE_PROCESSES};
}

static void every_executor_runs_for_several_callers(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&be_workload_reduce);
    be_configs configs = {
        6,
        {BE_CONFIG(&be_executor_serial, 0), BE_CONFIG(&be_executor_pool, .threads = 2),
         BE_CONFIG(&be_executor_gpu, .streams = 3),
         BE_CONFIG(&be_executor_gpu, .threads = 1, .memory = "pageable", .wait = "sleep"),
         BE_CONFIG(&be_executor_gpu_resident, .wait = "yield"),
         BE_CONFIG(&be_executor_hybrid, .threads = 2)}};
    be_journal journal;
    be_bench bench = bench_on(*state, &journal);
    bench.pattern.callers = 3;
    assert_ok(be_race_run(&bench, &(be_race){.problem = &problem, .size = 5003}, &configs, &error));
    assert_int_equal(json_array_size(be_journal_study(&journal)->notes), 0);
    assert_int_equal(be_journal_study(&journal)->count, configs.count);
    BE_EACH_MEASUREMENT(m, be_journal_study(&journal)) {
        assert_true(m->callers == 3 && m->verified && m->call_p99_ns >= m->call_median_ns);
        assert_int_equal(be_shares_queues(m), m->config.streams > 2);
    }
    assert_int_equal(fake_gpu.live_allocations + fake_gpu.live_locks, 0);
    be_journal_close(&journal);
}

/* The second caller's seed is 2. */
static void wrong_for_one_caller(const be_range *range) {
    be_workload_reduce.range(range);
    *(double *)range->partial += range->job->seed == 2;
}

static void each_callers_answer_is_checked(void **state) {
    be_problem problem = be_problem_of(&be_workload_reduce, 1, BE_ISA_PORTABLE);
    problem.workload.range = wrong_for_one_caller;
    be_journal journal;
    be_bench bench = bench_on(*state, &journal);
    bench.pattern.callers = 3;
    assert_ok(be_race_run(&bench, &(be_race){.problem = &problem, .size = 100},
                          &(be_configs){1, {BE_CONFIG(&be_executor_serial, 0)}}, &error));
    assert_int_equal(be_journal_study(&journal)->count, 0);
    assert_non_null(strstr(be_json_string_at(be_results_failure(&journal.results), "why"),
                           "caller 2 of 3: wrong answer"));
    be_journal_close(&journal);
}

static void throughput_and_latency_can_choose_differently(void **state) {
    static const double figures[][2] = {{1, 10e3}, {4, 25e3}, {16, 98e3}};
    json_t *bests = json_array();
    for (size_t i = 0; i < BE_COUNT(figures); i++)
        json_array_append_new(bests, be_best_to_json(&(be_best){
                                         100, (unsigned)figures[i][0], &(be_config){"serial"},
                                         figures[i][1], 0, 1e9 * figures[i][0] / figures[i][1]}));
    json_t *chosen = be_choose_callers(bests, 100);
    assert_near(be_json_number_at(json_object_get(chosen, "throughput"), "callers"), 4, 0);
    assert_near(be_json_number_at(json_object_get(chosen, "latency"), "callers"), 1, 0);
    json_decref(chosen), json_decref(bests);
}

static void the_feeders_go_through_every_way(void **state) {
    if (!be_workload_polynomial.enqueue)
        skip();
    fake_gpu_install(*state);
    fake_launch = fake_gpu_problem(&be_workload_polynomial).workload.enqueue;
    /* The fake computes under one lock, at which many feeders starve each other. */
    be_machine *machine = &((be_rig *)*state)->machine;
    machine->usable_cpus = BE_MIN(machine->usable_cpus, 2);
    be_journal journal;
    be_bench bench = bench_on(*state, &journal);

    assert_ok(be_measure_feeders(&bench, &error));
    assert_null(be_results_failure(&journal.results));
    for (int job = 0; job < JOBS; job++)
        for (int way = 0; way < WAYS; way++)
            assert_non_null(
                be_study_find(be_journal_study(&journal), job_names[job], way_names[way]));
    assert_non_null(be_study_find(be_journal_study(&journal), waits_group, "sleep"));
    assert_int_equal(fake_gpu.live_allocations + fake_gpu.live_locks, 0);
    be_journal_close(&journal);
}

static int plain_variants(be_config config, unsigned callers) {
    be_configs variants = {0};
    be_configs_vary_calls(&be_workload_polynomial, (be_pattern){.callers = callers}, &config,
                          &variants);
    int count = 0;
    for (size_t i = 0; i < variants.count; i++)
        count += be_launching_of(&variants.at[i]) == BE_LAUNCH_PLAIN;
    return count;
}

static void a_crowd_also_tries_plain_launches(void **state) {
    const be_config small = BE_CONFIG(&be_executor_gpu, .streams = 1);
    assert_int_equal(plain_variants(small, 16), 1);
    assert_int_equal(plain_variants(BE_CONFIG(&be_executor_gpu_resident, 0), 16), 1);
    assert_int_equal(plain_variants(small, 1), 0);
    assert_int_equal(plain_variants(BE_CONFIG(&be_executor_gpu, .streams = 4), 16), 0);
    assert_int_equal(plain_variants(BE_CONFIG(&be_executor_hybrid, .threads = 2, .streams = 1), 16),
                     0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trial_keeps_the_fastest_in_spite_of_cold_calls_and_spikes),
        cmocka_unit_test(a_trial_waits_for_a_method_that_is_slow_to_warm_up),
        cmocka_unit_test(percentiles_are_within_a_bin_of_the_sorted_times),
        cmocka_unit_test(callers_get_neighbouring_cpus_and_share_none),
        cmocka_unit_test(a_sample_is_the_callers_over_the_sum_of_their_rates),
        cmocka_unit_test(a_turn_ends_although_one_caller_is_shut_out),
        cmocka_unit_test(every_executor_runs_for_several_callers),
        cmocka_unit_test(each_callers_answer_is_checked),
        cmocka_unit_test(throughput_and_latency_can_choose_differently),
        cmocka_unit_test(a_crowd_also_tries_plain_launches),
        cmocka_unit_test(the_feeders_go_through_every_way),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
