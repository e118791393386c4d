/* The real kernels on a real GPU. It starts no other process, so compute-sanitizer can run it. */
#include "kernels/workloads.h"
#include "tests/support/answers.h"
#include "tests/support/samples.h"
#include "tests/support/support.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

static const be_config configs[] = {
    {"gpu", .streams = 1},
    {"gpu", .streams = 3},
    {"gpu", .streams = 32},
    {"gpu", .streams = 2, .chunk = 1001},
    {"gpu", .threads = 3, .streams = 4, .memory = "pageable"},
    {"gpu", .threads = 2, .streams = 1, .memory = "pageable"},
    {"gpu", .streams = 2, .memory = "pageable-plain"},
    {"gpu-resident"},
    {"gpu", .streams = 1, .launch = "plain", .wait = "sleep"},
    {"gpu", .streams = 3, .wait = "yield"},
    {"gpu", .threads = 2, .streams = 2, .memory = "pageable", .wait = "sleep"},
    {"gpu", .threads = 2, .streams = 2, .memory = "pageable", .wait = "yield"},
};

static be_rig *with_gpu(void **state) {
    be_rig *rig = *state;
    if (!rig->gpu.touched) {
        rig->gpu = (be_gpu){.api = be_gpu_calls(), .touched = true};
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

/* A large picture has other kernels than a small one. */
static void gpu_canny_on_large_pictures(void **state) {
    be_rig *rig = with_gpu(state);
    be_problem problem = be_problem_of(&be_workload_canny, 7, rig->machine.isa);
    assert_ok(be_problem_set(&problem, "grain=150", &error));
    static const char *const widths[] = {"width=0", "width=33", "width=1", "width=100001"};
    for (size_t i = 0; i < BE_COUNT(widths); i++) {
        be_solo run;
        assert_ok(be_problem_set(&problem, widths[i], &error));
        assert_ok(solve(&run, rig, &problem, 3000001, configs[i]));
        be_solo_close(&run);
    }
}

static void gpu_kernels_copy_at_every_alignment(void **state) {
    enum { ROOM = 5000 };
    static const size_t lengths[] = {0, 1, 15, 16, 47, 4096, 4113};
    be_gpu *gpu = &with_gpu(state)->gpu;
    unsigned char *from, expected[ROOM];
    assert_ok(be_gpu_start(gpu, 1, &error));
    assert_int_equal(gpu->api->allocate_host((void **)&from, (size_t)2 * ROOM), 0);
    unsigned char *to = from + ROOM;
    for (size_t i = 0; i < ROOM; i++)
        from[i] = (unsigned char)(1 + i % 251);
    for (size_t shifts = 0; shifts < 256; shifts++) {
        for (const size_t *bytes = lengths; bytes < lengths + BE_COUNT(lengths); bytes++) {
            memset(to, 0, ROOM), memset(expected, 0, ROOM);
            memcpy(expected + shifts % 16, from + shifts / 16, *bytes);
            assert_int_equal(gpu->api->launch_copy(to + shifts % 16, from + shifts / 16, *bytes,
                                                   gpu->streams[0]),
                             0);
            assert_ok(be_gpu_wait(gpu, 1, &error));
            assert_memory_equal(to, expected, ROOM);
        }
    }
    gpu->api->release_host(from);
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
    assert_classic_sum(rig, (be_config){"hybrid", .threads = 4, .streams = 4});
}

static void gpu_and_cpu_share_a_job(void **state) {
    be_rig *rig = with_gpu(state);
    const be_config hybrid = {"hybrid", .threads = 2, .streams = 3};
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
        be_solo run;
        assert_ok(solve(&run, rig, &problem, 3000001, configs[i]));
        be_solo_close(&run);
    }
}

static void gpu_graphs_survive_unlocking(void **state) {
    be_rig *rig = with_gpu(state);
    const be_problem problem = be_problem_of(&be_workload_canny, 7, rig->machine.isa);
    assert_graphs_survive_unlocking(rig, &problem);
}

static void gpu_signals_come_after_the_answer(void **state) {
    be_rig *rig = with_gpu(state);
    const be_problem problem = be_problem_of(&be_workload_canny, 7, rig->machine.isa);
    assert_true(assert_edges_arrive_in_time(rig, &problem, 100) > 0);
}

static void gpu_graphs_hold_whole_pipelines(void **state) {
    be_rig *rig = with_gpu(state);
    const be_config graph = {"gpu", .streams = 3, .launch = "graph"};
    assert_canny_pictures(rig, rig->machine.isa, graph);
    assert_sum_repeats(rig, graph);
    for (const be_workload *const *workload = be_workloads; *workload; workload++) {
        const be_problem problem = be_problem_of(*workload, 7, rig->machine.isa);
        if (problem.workload.same_launches)
            solve_awkward_sizes(rig, &problem, graph);
    }
}

static void gpu_plans_run_on_the_callers_memory(void **state) {
    const be_gpu_api *api = with_gpu(state)->gpu.api;
    assert_gpu_plans(BE_IF_CUDA(sample_enqueue), api);
    assert_resident_plans(BE_IF_CUDA(sample_enqueue), api);
    assert_plans_on_many_threads(BE_IF_CUDA(sample_enqueue));
}

typedef struct synchroniser {
    int (*synchronise)(void);
    atomic_bool stop;
    int failures;
} synchroniser;

static void *keep_synchronising(void *data) {
    synchroniser *self = data;
    while (!self->stop && self->synchronise)
        self->failures += self->synchronise() != 0;
    return NULL;
}

static void gpu_plans_wait_for_whole_words_and_let_others_synchronise(void **state) {
    with_gpu(state);
    const be_workload word = sample_word(BE_IF_CUDA(sample_enqueue_halves));
    synchroniser other = {BE_IF_CUDA(sample_synchronise)};
    pthread_t thread;
    assert_word_arrives_whole(&word, (be_plan_options){.may_record = true});
    assert_int_equal(pthread_create(&thread, NULL, keep_synchronising, &other), 0);
    for (int plan = 0; plan < 30; plan++)
        assert_word_arrives_whole(&word, (be_plan_options){0});
    other.stop = true;
    pthread_join(thread, NULL);
    assert_int_equal(other.failures, 0);
}

static void gpu_samples_pass_the_harness(void **state) {
    be_rig *rig = with_gpu(state);
    for (int which = 0; which < SAMPLES; which++) {
        const be_workload workload = sample_workload(which, BE_IF_CUDA(sample_enqueue));
        const be_problem problem = be_problem_of(&workload, 7, rig->machine.isa);
        for (size_t i = 0; i < BE_COUNT(configs); i++)
            solve_awkward_sizes(rig, &problem, configs[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gpu_plans_run_on_the_callers_memory),
        cmocka_unit_test(gpu_plans_wait_for_whole_words_and_let_others_synchronise),
        cmocka_unit_test(gpu_samples_pass_the_harness),
        cmocka_unit_test(gpu_awkward_sizes),
        cmocka_unit_test(gpu_known_answers),
        cmocka_unit_test(gpu_canny_on_hard_pictures),
        cmocka_unit_test(gpu_canny_on_large_pictures),
        cmocka_unit_test(gpu_kernels_copy_at_every_alignment),
        cmocka_unit_test(gpu_sums_repeat_bit_for_bit),
        cmocka_unit_test(gpu_sums_a_hundred_million_floats_exactly),
        cmocka_unit_test(gpu_and_cpu_share_a_job),
        cmocka_unit_test(gpu_stages_large_outputs),
        cmocka_unit_test(gpu_graphs_survive_unlocking),
        cmocka_unit_test(gpu_signals_come_after_the_answer),
        cmocka_unit_test(gpu_graphs_hold_whole_pipelines),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
