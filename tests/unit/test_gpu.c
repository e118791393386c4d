/* The real kernels on a real GPU. It starts no other process, so compute-sanitizer can run it. */
#include "kernels/workloads.h"
#include "tests/support/answers.h"
#include "tests/support/support.h"

#include <stdlib.h>

static const be_config configs[] = {
    {&be_executor_gpu, .streams = 1},
    {&be_executor_gpu, .streams = 3},
    {&be_executor_gpu, .streams = 32},
    {&be_executor_gpu, .streams = 2, .chunk = 1001},
    {&be_executor_gpu, .threads = 3, .streams = 4, .memory = BE_MEMORY_PAGEABLE},
    {&be_executor_gpu, .threads = 2, .streams = 1, .memory = BE_MEMORY_PAGEABLE},
    {&be_executor_gpu, .streams = 2, .memory = BE_MEMORY_PLAIN},
    {&be_executor_gpu_resident},
};

static be_rig *with_gpu(void **state) {
    be_rig *rig = *state;
    if (!rig->gpu.started) {
        rig->gpu = (be_gpu){.api = be_cuda(), .absence = {"built without CUDA"}};
        if (be_gpu_start(&rig->gpu, 1, &error) != BE_OK ||
            BE_GPU(&rig->gpu, &error, describe, 0, &rig->gpu.info) != BE_OK)
            rig->gpu.api = NULL;
    }
    const char *required = getenv("REQUIRE_GPU");
    if (!rig->gpu.api && required && strcmp(required, "1") == 0)
        fail_msg("REQUIRE_GPU=1, but: %s", error.message);
    if (!rig->gpu.api)
        skip();
    return rig;
}

static void gpu_awkward_sizes(void **state) {
    be_rig *rig = with_gpu(state);
    for (const be_workload *const *workload = be_workloads; *workload; workload++) {
        const be_problem problem = be_problem_of(*workload, 7, rig->machine.isa);
        for (size_t i = 0; i < BE_COUNT(configs); i++)
            solve_awkward_sizes(rig, &problem, configs[i]);
    }
}

static void gpu_known_answers(void **state) {
    be_rig *rig = with_gpu(state);
    for (size_t i = 0; i < BE_COUNT(configs); i++)
        assert_known_answers(rig, rig->machine.isa, configs[i]);
}

static void gpu_canny_on_hard_pictures(void **state) {
    be_rig *rig = with_gpu(state);
    for (size_t i = 0; i < BE_COUNT(configs); i++)
        assert_canny_pictures(rig, rig->machine.isa, configs[i]);
}

static void gpu_sums_repeat_bit_for_bit(void **state) {
    be_rig *rig = with_gpu(state);
    for (size_t i = 0; i < BE_COUNT(configs); i++)
        assert_sum_repeats(rig, configs[i]);
}

static void gpu_sums_a_hundred_million_floats_exactly(void **state) {
    be_rig *rig = with_gpu(state);
    assert_classic_sum(rig, configs[1]);
    assert_classic_sum(rig, configs[4]);
    assert_classic_sum(rig, (be_config){&be_executor_hybrid, .threads = 4, .streams = 4});
}

static void gpu_and_cpu_share_a_job(void **state) {
    be_rig *rig = with_gpu(state);
    const be_config hybrid = {&be_executor_hybrid, .threads = 2, .streams = 3};
    assert_known_answers(rig, rig->machine.isa, hybrid);
    for (const be_workload *const *workload = be_workloads; *workload; workload++) {
        const be_problem problem = be_problem_of(*workload, 7, rig->machine.isa);
        if (problem.workload.passes == 1)
            solve_awkward_sizes(rig, &problem, hybrid);
    }
}

static void gpu_stages_large_outputs(void **state) {
    be_rig *rig = with_gpu(state);
    const be_problem problem = be_problem_of(&be_workload_determinant, 7, rig->machine.isa);
    for (size_t i = 4; i <= 5; i++) {
        solved run;
        assert_ok(solve(&run, rig, &problem, 3000001, configs[i]));
        solved_close(&run);
    }
}

static void gpu_graphs_survive_unpinning(void **state) {
    be_rig *rig = with_gpu(state);
    const be_problem problem = be_problem_of(&be_workload_canny, 7, rig->machine.isa);
    const be_config pageable = be_config_trim(configs[4]);
    solved run;
    be_runner other;
    assert_ok(solve(&run, rig, &problem, 500000, configs[0]));
    assert_ok(be_runner_open(&other, &run.task, &pageable, &error));
    for (int turn = 0; turn < 6; turn++)
        assert_ok(be_runner_verify(turn % 2 ? &run.runner : &other, &error));
    be_runner_close(&other);
    solved_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpu_awkward_sizes),
        cmocka_unit_test(gpu_known_answers),
        cmocka_unit_test(gpu_canny_on_hard_pictures),
        cmocka_unit_test(gpu_sums_repeat_bit_for_bit),
        cmocka_unit_test(gpu_sums_a_hundred_million_floats_exactly),
        cmocka_unit_test(gpu_and_cpu_share_a_job),
        cmocka_unit_test(gpu_stages_large_outputs),
        cmocka_unit_test(gpu_graphs_survive_unpinning),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
