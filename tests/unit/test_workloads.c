#include "kernels/workloads.h"
#include "subjects/workload/verify.h"
#include "tests/support/answers.h"
#include "tests/support/support.h"

static const be_config serial = {"serial"},
                       cpu_configs[] = {{"serial"},
                                        {"spawn", .threads = 3},
                                        {"pool", .threads = 2},
                                        {"pool", .threads = 7, .pin = BE_PIN_SCATTER},
                                        {"pool", .threads = 3, .chunk = 50}};

static void awkward_sizes_on_every_executor_and_instruction_set(void **state) {
    be_rig *rig = *state;
    for (const be_workload *const *workload = be_workloads; *workload; workload++) {
        for (be_isa isa = BE_ISA_PORTABLE; isa <= rig->machine.isa; isa++) {
            const be_problem problem = be_problem_of(*workload, 7, isa);
            for (size_t i = 0; i < BE_COUNT(cpu_configs); i++)
                solve_awkward_sizes(rig, &problem, cpu_configs[i]);
        }
    }
}

static void known_answers_on_every_instruction_set(void **state) {
    be_rig *rig = *state;
    for (be_isa isa = BE_ISA_PORTABLE; isa <= rig->machine.isa; isa++)
        for (size_t i = 0; i < BE_COUNT(cpu_configs); i++)
            assert_known_answers(rig, isa, cpu_configs[i]);
}

static void canny_on_hard_pictures(void **state) {
    be_rig *rig = *state;
    for (be_isa isa = BE_ISA_PORTABLE; isa <= rig->machine.isa; isa++)
        for (size_t i = 0; i < BE_COUNT(cpu_configs); i++)
            assert_canny_pictures(rig, isa, cpu_configs[i]);
}

static void classic_sizes_are_exact(void **state) {
    be_storage data;
    be_problem problem = be_problem_of(&be_workload_canny, 1, BE_ISA_PORTABLE);
    assert_ok(be_storage_lay_out(&data, *state, &problem, problem.workload.default_size, &error));
    assert_int_equal(data.job.units, 8862);
    assert_int_equal(data.job.size, 7741 * 8862);
    problem = be_problem_of(&be_workload_atoi, 1, BE_ISA_PORTABLE);
    assert_ok(be_problem_set(&problem, "fixed=1", &error));
    assert_ok(be_storage_lay_out(&data, *state, &problem, problem.workload.default_size, &error));
    assert_int_equal(data.input_bytes, 6553500 * 6);
    assert_int_equal(data.output_bytes, 6553500 * 4);
    assert_fails(be_storage_lay_out(&data, *state, &problem, 800000000, &error), BE_UNAVAILABLE,
                 "4 GiB");
}

static void generated_pictures_have_a_natural_share_of_edges(void **state) {
    const be_problem problem = be_problem_of(&be_workload_canny, 1, BE_ISA_PORTABLE);
    be_solo run;
    assert_ok(solve(&run, *state, &problem, 1000000, serial));
    uint64_t edges = 0;
    for (uint64_t i = 0; i < run.data.storage.job.size; i++)
        edges += ((uint8_t *)run.data.storage.job.buffers[1])[i] != 0;
    assert_in_range(edges, 30000, 150000);
    be_solo_close(&run);
}

static void a_hundred_million_floats_sum_exactly(void **state) {
    assert_classic_sum(*state, cpu_configs[2]);
}

static void sums_repeat_bit_for_bit(void **state) {
    for (size_t i = 0; i < BE_COUNT(cpu_configs); i++)
        assert_sum_repeats(*state, cpu_configs[i]);
}

static void data_depends_on_the_seed_and_not_on_the_threads(void **state) {
    for (const be_workload *const *workload = be_workloads + 1; *workload; workload++) {
        be_problem problem = be_problem_of(*workload, 5, BE_ISA_PORTABLE);
        be_solo one, many, other;
        assert_ok(solve(&one, *state, &problem, 300000, serial));
        assert_ok(solve(&many, *state, &problem, 300000, cpu_configs[3]));
        problem.seed++;
        assert_ok(solve(&other, *state, &problem, 300000, cpu_configs[3]));
        assert_memory_equal(one.data.memory, many.data.memory, one.data.storage.bytes[0]);
        assert_memory_not_equal(one.data.memory, other.data.memory, one.data.storage.bytes[0]);
        be_solo_close(&one), be_solo_close(&many), be_solo_close(&other);
    }
}

static const be_workload *sabotaged;

static void drop_the_last_unit(const be_range *range) {
    be_range shorter = *range;
    shorter.end -= shorter.end == range->job->units;
    sabotaged->range(&shorter);
}

static void one_dropped_item_is_noticed(void **state) {
    for (const be_workload *const *workload = be_workloads + 1; *workload; workload++) {
        be_problem problem =
            be_problem_of(sabotaged = *workload, 1, ((be_rig *)*state)->machine.isa);
        problem.workload.range = drop_the_last_unit;
        be_solo run;
        const uint64_t size = *workload == &be_workload_reduce ? 100000000 : 100000;
        assert_fails(solve(&run, *state, &problem, size, cpu_configs[2]), BE_WRONG, "wrong answer");
        be_solo_close(&run);
    }
}

static void a_polynomial_of_the_wrong_degree_is_noticed(void **state) {
    const be_problem problem = be_problem_of(&be_workload_polynomial, 1, BE_ISA_PORTABLE);
    be_solo run;
    assert_ok(solve(&run, *state, &problem, 10000, serial));
    run.data.storage.job.params[0]++;
    assert_fails(problem.workload.check(&run.data.storage.job, &error), BE_WRONG, "item");
    be_solo_close(&run);
}

static void output_that_is_never_written_is_no_reference(void **state) {
    be_problem problem = be_problem_of(sabotaged = &be_workload_polynomial, 1, BE_ISA_PORTABLE);
    problem.workload.range = drop_the_last_unit;
    problem.workload.check = NULL;
    be_solo run;
    assert_fails(solve(&run, *state, &problem, 10, serial), BE_WRONG, "never written");
    be_solo_close(&run);
}

static void write_too_far(const be_range *range) {
    be_workload_polynomial.range(range);
    ((float *)range->buffers[1])[range->job->size] = 0;
}

static void writing_past_a_buffer_is_noticed(void **state) {
    be_problem problem = be_problem_of(&be_workload_polynomial, 1, BE_ISA_PORTABLE);
    problem.workload.range = write_too_far;
    be_solo run;
    assert_fails(solve(&run, *state, &problem, 10, serial), BE_WRONG, "past its end");
    be_solo_close(&run);
}

static void what_does_not_fit_is_refused_before_allocating(void **state) {
    const be_problem problem = be_problem_of(&be_workload_reduce, 1, BE_ISA_PORTABLE);
    be_solo run;
    assert_fails(solve(&run, *state, &problem, 40000000000000, serial), BE_UNAVAILABLE,
                 "needs 146 TiB");
    assert_null(run.data.memory);
    be_solo_close(&run);
}

static void a_rounded_picture_size_is_not_rounded_again(void **state) {
    const be_input shapes[] = {{.width = 640, .size = UINT64_C(640) * 480},
                               {.width = 100, .size = UINT64_C(100) * 100},
                               {.width = 1, .size = 1000},
                               {.width = 1000, .size = 1000}};
    be_problem problem = be_problem_of(&be_workload_canny, 1, BE_ISA_PORTABLE);
    for (size_t i = 0; i <= BE_COUNT(shapes); i++) {
        problem.input = i < BE_COUNT(shapes) ? &shapes[i] : NULL;
        for (uint64_t size = 1; size < 100000000; size += 1 + size / 500) {
            be_storage first, second;
            assert_ok(be_storage_lay_out(&first, *state, &problem, size, &error));
            assert_ok(be_storage_lay_out(&second, *state, &problem, first.job.size, &error));
            assert_int_equal(second.job.size, first.job.size);
            assert_int_equal(second.job.units, first.job.units);
            assert_true(size < 10000 ||
                        (100 * first.job.size > 98 * size && 100 * first.job.size < 102 * size));
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(awkward_sizes_on_every_executor_and_instruction_set),
        cmocka_unit_test(known_answers_on_every_instruction_set),
        cmocka_unit_test(canny_on_hard_pictures),
        cmocka_unit_test(classic_sizes_are_exact),
        cmocka_unit_test(a_rounded_picture_size_is_not_rounded_again),
        cmocka_unit_test(generated_pictures_have_a_natural_share_of_edges),
        cmocka_unit_test(a_hundred_million_floats_sum_exactly),
        cmocka_unit_test(sums_repeat_bit_for_bit),
        cmocka_unit_test(data_depends_on_the_seed_and_not_on_the_threads),
        cmocka_unit_test(one_dropped_item_is_noticed),
        cmocka_unit_test(a_polynomial_of_the_wrong_degree_is_noticed),
        cmocka_unit_test(output_that_is_never_written_is_no_reference),
        cmocka_unit_test(writing_past_a_buffer_is_noticed),
        cmocka_unit_test(what_does_not_fit_is_refused_before_allocating),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
