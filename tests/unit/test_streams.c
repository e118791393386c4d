/* The GPU executors' scheduling, on the fake GPU. */
#include "base/clock.h"
#include "harness/process/gpu_probe.h"
#include "harness/process/replicate.h"
#include "kernels/workloads.h"
#include "runtime/pool/internal.h"
#include "stats/judgement.h"
#include "subjects/workload/configs.h"
#include "subjects/workload/sweep.h"
#include "tests/support/answers.h"
#include "tests/support/fake_gpu.h"
#include "tests/support/samples.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const be_config configs[] = {
    {"gpu", .streams = 1},
    {"gpu", .streams = 32},
    {"gpu", .streams = 3, .chunk = 100, .memory = "pageable-plain"},
    {"gpu", .threads = 2, .streams = 1, .memory = "pageable"},
    {"gpu", .threads = 3, .streams = 3, .chunk = 5000, .memory = "pageable"},
    {"gpu-resident"},
    {"gpu", .streams = 1, .launch = "plain", .wait = "sleep"},
    {"gpu", .streams = 3, .wait = "yield"},
};

/* Pass 0 reads its neighbours' input, and pass 1 what the far end wrote in pass 0. */
static void smooth_then_mirror(const be_range *range) {
    const uint8_t *in = range->buffers[0];
    uint8_t *out = range->buffers[1], *between = range->buffers[2];
    for (uint64_t i = range->begin; i < range->end; i++) {
        if (range->pass == 0)
            between[i] = in[i] + 3 * in[i + 2];
        else
            out[i] = between[range->job->units - 1 - i];
    }
}

static be_status fill_bytes(be_job *job, be_error *failure) {
    for (uint64_t i = 0; i < job->units + 2; i++)
        ((uint8_t *)job->buffers[0])[i] = (uint8_t)be_random_at(job->seed, i);
    return BE_OK;
}

static const be_workload two_passes = {
    BE_WORKLOAD_HEADER,  .name = "two passes",
    .passes = 2,         .buffers = {{BE_INPUT, 1, 2}, {BE_OUTPUT, 1, 0}, {BE_SCRATCH, 1, 0}},
    .setup = fill_bytes, .range = smooth_then_mirror,
};

static void halos_passes_and_partials_survive_any_cut(void **state) {
    const be_workload samples[] = {sample_workload(0, NULL), sample_workload(1, NULL),
                                   sample_workload(2, NULL), sample_workload(3, NULL)};
    const be_workload *const workloads[] = {&samples[0],
                                            &samples[1],
                                            &samples[2],
                                            &samples[3],
                                            &two_passes,
                                            &be_workload_reduce,
                                            &be_workload_determinant,
                                            &be_workload_atoi,
                                            &be_workload_canny};
    fake_gpu_install(*state);
    for (size_t w = 0; w < BE_COUNT(workloads); w++) {
        const be_problem problem = fake_gpu_problem(workloads[w]);
        for (size_t i = 0; i < BE_COUNT(configs); i++)
            solve_awkward_sizes(*state, &problem, configs[i]);
        solve_awkward_sizes(*state, &problem, (be_config){"spawn", .threads = 3});
        solve_awkward_sizes(*state, &problem, (be_config){"pool", .threads = 3});
    }
    assert_int_equal(fake_gpu.live_allocations, 0);
    assert_int_equal(fake_gpu.live_locks, 0);
}

static void staging_wraps_around_its_rings(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&two_passes);
    for (unsigned streams = 1; streams <= 3; streams += 2) {
        be_solo run;
        assert_ok(
            solve(&run, *state, &problem, 30000001,
                  (be_config){"gpu", .threads = 2, .streams = streams, .memory = "pageable"}));
        assert_int_equal(fake_gpu.live_locks, 0);
        be_solo_close(&run);
    }
}

static void a_wait_that_sleeps_or_yields_never_spins_on_a_staged_copy(void **state) {
    for (const char *const *wait = (const char *[]){"spin", "sleep", "yield", NULL}; *wait;
         wait++) {
        fake_gpu_install(*state);
        const be_problem problem = fake_gpu_problem(&two_passes);
        be_solo run;
        assert_ok(solve(
            &run, *state, &problem, 5000001,
            (be_config){"gpu", .threads = 2, .streams = 2, .memory = "pageable", .wait = *wait}));
        assert_int_equal(fake_gpu.spinning_event_waits > 0, strcmp(*wait, "spin") == 0);
        assert_int_equal(run.plan.pool->spin_ns > 0, strcmp(*wait, "spin") == 0);
        be_solo_close(&run);
    }
}

static void pageable_runners_take_turns_on_one_ring(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&two_passes);
    const uint64_t sizes[] = {1000, 5000001};
    for (size_t i = 0; i < BE_COUNT(sizes); i++) {
        be_solo run;
        assert_ok(solve(&run, *state, &problem, sizes[i], configs[3]));
        const int allocations = fake_gpu.live_allocations;
        be_plan second;
        assert_ok(be_drive_open(&second, &run.data, &configs[4], &error));
        assert_ok(be_drive_verify(&second, &error));
        assert_int_equal(fake_gpu.live_allocations, allocations);
        assert_true(second.one_off.ns[BE_PHASE_LOCK] > 0);
        assert_near(second.one_off.ns[BE_PHASE_LOCK], run.plan.one_off.ns[BE_PHASE_LOCK], 0);
        be_plan_close(&second);
        assert_ok(be_drive_verify(&run.plan, &error));
        be_solo_close(&run);
    }
    assert_int_equal(fake_gpu.live_allocations, 0);
}

static void hybrid_gives_each_part_to_one_side(void **state) {
    const be_workload *const workloads[] = {&be_workload_reduce, &be_workload_determinant,
                                            &be_workload_atoi};
    fake_gpu_install(*state);
    for (size_t w = 0; w < BE_COUNT(workloads); w++) {
        const be_problem problem = fake_gpu_problem(workloads[w]);
        solve_awkward_sizes(*state, &problem, (be_config){"hybrid", .threads = 2, .streams = 4});
        solve_awkward_sizes(*state, &problem,
                            (be_config){"hybrid", .threads = 3, .streams = 1, .chunk = 9});
        be_solo run;
        assert_ok(solve(&run, *state, &problem, 50000,
                        (be_config){"hybrid", .threads = 1, .streams = 2}));
        assert_true(run.plan.gpu_units >= 50000 && run.plan.gpu_units < run.plan.shared_units);
        assert_false(run.plan.settling);
        be_solo_close(&run);
    }
    const be_problem problem = fake_gpu_problem(&be_workload_canny);
    be_solo run;
    assert_fails(
        solve(&run, *state, &problem, 100, (be_config){"hybrid", .threads = 2, .streams = 2}),
        BE_UNAVAILABLE, "later passes of canny");
    be_solo_close(&run);
}

static void a_graph_replays_a_whole_pipeline(void **state) {
    const be_workload *const workloads[] = {&be_workload_reduce, &be_workload_atoi,
                                            &be_workload_canny};
    fake_gpu_install(*state);
    for (size_t w = 0; w < BE_COUNT(workloads); w++) {
        const be_problem problem = fake_gpu_problem(workloads[w]);
        for (unsigned streams = 1; streams <= 3; streams += 2) {
            be_solo run;
            assert_ok(solve(&run, *state, &problem, 500000,
                            (be_config){"gpu", .streams = streams, .launch = "graph"}));
            fake_gpu.graph_launches = 0;
            assert_ok(be_drive_verify(&run.plan, &error));
            assert_int_equal(fake_gpu.graph_launches, 1);
            assert_string_equal(run.plan.shortcut, "as a graph");
            be_solo_close(&run);
        }
        fake_gpu.graph_launches = 0;
        solve_awkward_sizes(*state, &problem, (be_config){"gpu", .streams = 1, .launch = "plain"});
        assert_int_equal(fake_gpu.graph_launches, 0);
    }
    be_solo run;
    const be_problem problem = fake_gpu_problem(&two_passes);
    assert_fails(
        solve(&run, *state, &problem, 9, (be_config){"gpu", .streams = 1, .launch = "graph"}),
        BE_UNAVAILABLE, "same_launches");
    be_solo_close(&run);
}

static void no_graph_outlives_the_locking_of_its_memory(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&be_workload_canny);
    assert_graphs_survive_unlocking(*state, &problem);
}

static void a_cold_call_needs_a_process_without_cuda(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&two_passes);
    be_solo run;
    for (size_t i = 0; i < 2; i++) {
        assert_ok(solve(&run, *state, &problem, 1000, i ? configs[0] : (be_config){"gpu-cold"}));
        assert_int_equal(((be_rig *)*state)->gpu.started, i);
        be_solo_close(&run);
    }
    assert_fails(solve(&run, *state, &problem, 1000, (be_config){"gpu-cold"}), BE_UNAVAILABLE,
                 "already started");
    be_solo_close(&run);
}

/* A lazy GPU shows nothing to a host that only watches, which then has to ask the stream. */
static void a_sum_is_watched_for_and_the_stream_is_asked_if_it_is_late(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&be_workload_reduce);
    be_solo run;
    assert_ok(solve(&run, *state, &problem, 1000, (be_config){"gpu-resident"}));
    float *device = run.data.storage.mirror.buffers[0];
    for (int eager = 0; eager < 2; eager++) {
        for (int i = 0; i < 1000; i++)
            device[i] = (float)(2 + eager);
        fake_gpu.eager = eager, fake_gpu.stream_waits = 0;
        assert_ok(be_drive_call(&run.plan, &error));
        assert_near(*(double *)run.data.storage.job.result, 2000 + 1000 * eager, 0);
        assert_int_equal(fake_gpu.stream_waits, !eager);
    }
    be_solo_close(&run);
}

static void a_graph_of_kernels_signals_its_end(void **state) {
    for (int eager = 0; eager < 2; eager++) {
        fake_gpu_install(*state);
        fake_gpu.eager = eager;
        const be_problem problem = fake_gpu_problem(&be_workload_canny);
        const int calls = assert_edges_arrive_in_time(*state, &problem, 1);
        assert_int_equal(fake_gpu.stream_waits < calls, eager);
        assert_int_equal(fake_gpu.live_allocations, 0);
    }
}

static void phases_time_each_step_alone(void **state) {
    fake_gpu_install(*state);
    const be_problem problem = fake_gpu_problem(&be_workload_determinant);
    be_solo run;
    assert_ok(solve(&run, *state, &problem, 1000, (be_config){"gpu", .streams = 4}));
    be_phases phases = {0};
    assert_ok(be_drive_phases(&run.plan, &phases, &error));
    for (be_phase phase = 0; phase < BE_PHASES; phase++)
        assert_near(phases.ns[phase],
                    phase >= BE_PHASE_COPY_IN && phase <= BE_PHASE_COPY_OUT ? 4000 : 0, 0);
    be_solo_close(&run);
}

static bool is_our_own(const be_executor *executor) {
    return !(executor->traits & BE_FOREIGN_THREADS);
}

static be_status sweep_once(be_bench *bench, be_error *failure) {
    const be_problem problem = fake_gpu_problem(&be_workload_reduce);
    be_sweep sweep = {.problem = &problem, .sizes = {3, {10, 1000, 1000000}}, .every_size = true};
    const be_selection selection = {
        .admits = is_our_own, .threads = {1, {2}}, .streams = {1, {2}}, .memory = "pinned"};
    BE_TRY(be_configs_list(&bench->rig->machine, &problem, &selection, &sweep.configs, failure));
    return be_sweep_run(bench, &sweep, failure);
}

static void begin_sweep(be_journal *journal) {
    assert_ok(be_journal_open(journal, NULL, json_object(), &error));
    assert_ok(be_journal_add(journal, "begin", json_pack("{ss}", "experiment", "reduce"), &error));
}

/* One process stands for them all, and may start CUDA anew for each. */
static const be_study *sweep_with_gpu(be_rig *rig, be_journal *journal) {
    begin_sweep(journal);
    static be_shared_state shared;
    memset(&shared, 0, sizeof shared);
    be_bench bench = {.rig = rig,
                      .journal = journal,
                      .replica = {.study_deadline_ns = be_now_ns() + 300000000, .shared = &shared}};
    do {
        bench.replica.started_ns = be_now_ns();
        rig->gpu.touched = false;
        assert_ok(sweep_once(&bench, &error));
        bench.replica.number++;
    } while (bench.replica.again);
    return be_journal_study(journal);
}

static uint64_t largest_size(const be_study *study, const char *executor) {
    uint64_t largest = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (strcmp(m->config.executor, executor) == 0)
            largest = BE_MAX(largest, m->size);
    }
    return largest;
}

static void gpus_are_judged_against_serial_and_the_best_cpu(void **state) {
    fake_gpu_install(*state);
    be_journal journal;
    static be_judgements judgements;
    be_judge(sweep_with_gpu(*state, &journal), &judgements);
    for (const be_executor *const *executor = be_executors + 1; *executor; executor++) {
        int verdicts = 0;
        for (size_t i = 0; i < judgements.count; i++)
            verdicts += be_executor_of(be_judged_config(&judgements.at[i])) == *executor;
        const unsigned traits = (*executor)->traits;
        if (!(traits & BE_FOREIGN_THREADS))
            assert_int_equal(verdicts, (*executor)->pick ? 0 : traits & BE_NEEDS_GPU ? 2 : 1);
    }
    assert_null(be_results_failure(&journal.results));
    be_journal_close(&journal);
}

static void a_sticky_error_costs_the_cpu_nothing(void **state) {
    fake_gpu_install(*state);
    fake_gpu.launches_until_fault = 40;
    be_journal journal;
    const be_study *study = sweep_with_gpu(*state, &journal);
    assert_int_equal(largest_size(study, "pool"), 1000000);
    assert_int_equal(largest_size(study, "gpu"), 0);
    assert_non_null(
        strstr(be_json_string_at(be_results_failure(&journal.results), "why"), "error 700"));
    be_journal_close(&journal);
}

static void a_full_device_is_a_skip(void **state) {
    fake_gpu_install(*state);
    fake_gpu.largest_allocation = 3 << 20;
    be_journal journal;
    const be_study *study = sweep_with_gpu(*state, &journal);
    assert_int_equal(largest_size(study, "pool"), 1000000);
    assert_int_equal(largest_size(study, "gpu"), 1000);
    assert_null(be_results_failure(&journal.results));
    assert_non_null(strstr(be_json_string_at(json_array_get(study->notes, 0), "why"), "allocate"));
    be_journal_close(&journal);
}

static be_status sweep_on_a_hanging_gpu(void *order, be_bench *bench, be_error *failure) {
    if (((const be_order *)order)->has_gpu) {
        fake_gpu_install(bench->rig);
        fake_gpu.start_hangs = true;
        bench->rig->gpu.timeout_s = 1;
    }
    return sweep_once(bench, failure);
}

/* This program again, as be_replicate starts it for the next test. */
static int measure_as_ordered(void) {
    void *rig;
    be_order *order;
    if (rig_set_up(&rig) || be_order_receive(sizeof *order, &order, &error) != BE_OK)
        return 1;
    be_order_carry_out(order, &(be_bench){.rig = rig}, sweep_on_a_hanging_gpu, order);
    return rig_tear_down(&rig);
}

static void a_start_up_that_hangs_costs_the_cpu_nothing(void **state) {
    be_rig *rig = *state;
    fake_gpu_install(rig);
    be_journal journal;
    begin_sweep(&journal);
    be_replication run = {.journal = &journal,
                          .gpu = &rig->gpu,
                          .words = (char *[]){NULL},
                          .count = 1,
                          .budget_ns = 300e6,
                          .searches = true,
                          .outlives_crash = true};
    assert_ok(be_order_create(sizeof *run.order, &run.order, &error));
    assert_ok(be_replicate(&run, &error));
    be_order_free(run.order);
    assert_ok(be_journal_reload(&journal, &error));
    const be_study *study = be_journal_study(&journal);
    assert_int_equal(largest_size(study, "pool"), 1000000);
    assert_int_equal(largest_size(study, "gpu"), 0);
    assert_non_null(strstr(be_json_string_at(be_results_failure(&journal.results), "why"),
                           "CUDA hung while starting"));
    be_journal_close(&journal);
}

static void a_gpu_that_refuses_the_binary_or_hangs_is_absent(void **state) {
    be_rig *rig = *state;
    fake_gpu_install(rig);
    be_gpu_api api = *rig->gpu.api;
    api.explain = be_gpu_calls() ? be_gpu_calls()->explain : api.explain;
    be_gpu gpu;
    fake_gpu.probe_error = 209;
    be_gpu_probe(&gpu, &api, 0, 60);
    assert_null(gpu.api);
    assert_non_null(strstr(gpu.absence.text, be_gpu_calls() ? "no code for the GPU" : "error 209"));
    fake_gpu.start_hangs = true;
    be_gpu_probe(&gpu, &api, 0, 1);
    assert_null(gpu.api);
    assert_non_null(strstr(gpu.absence.text, "hung"));
}

int main(void) {
    if (getenv(BE_ORDER_VARIABLE))
        return measure_as_ordered();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(halos_passes_and_partials_survive_any_cut),
        cmocka_unit_test(staging_wraps_around_its_rings),
        cmocka_unit_test(a_wait_that_sleeps_or_yields_never_spins_on_a_staged_copy),
        cmocka_unit_test(pageable_runners_take_turns_on_one_ring),
        cmocka_unit_test(hybrid_gives_each_part_to_one_side),
        cmocka_unit_test(a_graph_replays_a_whole_pipeline),
        cmocka_unit_test(no_graph_outlives_the_locking_of_its_memory),
        cmocka_unit_test(a_cold_call_needs_a_process_without_cuda),
        cmocka_unit_test(a_sum_is_watched_for_and_the_stream_is_asked_if_it_is_late),
        cmocka_unit_test(a_graph_of_kernels_signals_its_end),
        cmocka_unit_test(phases_time_each_step_alone),
        cmocka_unit_test(gpus_are_judged_against_serial_and_the_best_cpu),
        cmocka_unit_test(a_sticky_error_costs_the_cpu_nothing),
        cmocka_unit_test(a_full_device_is_a_skip),
        cmocka_unit_test(a_start_up_that_hangs_costs_the_cpu_nothing),
        cmocka_unit_test(a_gpu_that_refuses_the_binary_or_hangs_is_absent),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
