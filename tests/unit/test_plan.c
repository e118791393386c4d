/* <breakeven/plan.h>, as a user's program calls it. Its GPU is the fake one. */
#include "runtime/label.h"
#include "runtime/profile/profile.h"
#include "tests/support/answers.h"
#include "tests/support/fake_gpu.h"
#include "tests/support/samples.h"
#include "tests/support/support.h"

#include <stdatomic.h>
#include <unistd.h>

static be_rig *fake;
static int (*launch)(const be_range *range);

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names */
__typeof__(be_gpu_calls) __wrap_be_gpu_calls;
const be_gpu_api *__wrap_be_gpu_calls(void) {
    return fake ? fake->gpu.api : NULL;
}
/* NOLINTEND(bugprone-reserved-identifier) */

#define OPTIONS(...) ((be_plan_options){.struct_size = sizeof(be_plan_options), __VA_ARGS__})

static int with_gpu(void **state) {
    fake_gpu_install(fake = *state);
    launch = fake_gpu_problem(&(be_workload){.range = sample_range}).workload.enqueue;
    return 0;
}

static void cpu_plans_run_on_the_callers_memory(void **state) {
    assert_samples_on_own_memory((be_plan_options)BE_PLAN_OPTIONS_INIT, NULL, NULL);
    for (const be_executor *const *row = be_executors; *row; row++) {
        if (!((*row)->traits & BE_TAKES_THREADS) || (*row)->traits & BE_NEEDS_GPU)
            continue;
        if ((*row)->traits & BE_FOREIGN_THREADS && (*row)->admit(&(be_plan){0}, &error) != BE_OK) {
            print_message("# without %s: %s\n", (*row)->name, error.message);
            continue;
        }
        assert_samples_on_own_memory(OPTIONS(.executor = (*row)->name), NULL, NULL);
        assert_samples_on_own_memory(OPTIONS(.executor = (*row)->name, .threads = 5, .chunk = 333),
                                     NULL, NULL);
    }
}

static void many_threads_each_have_a_plan(void **state) {
    assert_plans_on_many_threads(launch);
}

static void gpu_plans_run_on_the_callers_memory(void **state) {
    assert_gpu_plans(launch, fake->gpu.api);
    assert_int_equal(fake_gpu.live_allocations, 0);
    assert_int_equal(fake_gpu.live_locks, 0);
    assert_true(fake_gpu.graph_launches > 0);
}

static atomic_int inside[8], seen_workers, clashes;

static void note_worker(const be_range *range) {
    const bool known = range->worker < range->job->workers && range->worker < BE_COUNT(inside);
    clashes += !known || inside[range->worker]++;
    usleep(200);
    seen_workers |= 1 << range->worker;
    inside[range->worker % BE_COUNT(inside)]--;
}

static void a_worker_runs_one_range_at_a_time(void **state) {
    const be_workload workload = {BE_WORKLOAD_HEADER, .name = "workers", .range = note_worker};
    const be_plan_options cases[] = {OPTIONS(.executor = "spawn", .threads = 3),
                                     OPTIONS(.executor = "pool", .threads = 3),
                                     OPTIONS(.executor = "pool", .threads = 3, .chunk = 1)};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_plan *plan;
        assert_ok(be_plan_create(&workload, 100, &cases[i], &plan, &error));
        seen_workers = 0;
        for (int call = 0; call < 1000 && seen_workers != 7; call++)
            assert_ok(be_plan_run(plan, NULL, NULL, &error));
        assert_int_equal(seen_workers, 7);
        assert_int_equal(clashes, 0);
        be_plan_destroy(plan);
    }
}

static atomic_uint thread_workers, stream_workers;

static void note_thread(const be_range *range) {
    clashes += range->worker >= range->job->workers;
    thread_workers |= range->stream ? 0 : 1U << range->worker;
    usleep(100);
}

static int note_stream(const be_range *range) {
    stream_workers |= 1U << range->worker;
    return launch(range);
}

/* Its first call is shared between the two sides. */
static void no_stream_has_the_worker_of_a_thread_beside_it(void **state) {
    be_workload workload = {BE_WORKLOAD_HEADER, .name = "workers", .range = note_thread};
    fake_gpu_problem(&workload);
    workload.enqueue = note_stream;
    for (int trial = 0; trial < 100 && !thread_workers; trial++) {
        be_plan *plan;
        assert_ok(be_plan_create(&workload, 1000000,
                                 &OPTIONS(.executor = "hybrid", .threads = 3, .streams = 3), &plan,
                                 &error));
        assert_ok(be_plan_run(plan, NULL, NULL, &error));
        be_plan_destroy(plan);
    }
    assert_true(thread_workers && stream_workers == 7 && !clashes);
    assert_int_equal(thread_workers & stream_workers, 0);
}

/* The fake GPU stores the whole word only once its stream is waited for. */
static int store_low_half(const be_range *range) {
    *(uint32_t *)range->partial = (uint32_t)SAMPLE_WORD;
    return launch(range);
}

static void half_a_word_is_no_answer_and_no_graph_is_recorded_unasked(void **state) {
    const be_workload word = sample_word(store_low_half);
    fake_gpu_problem(&word);
    assert_word_arrives_whole(&word, (be_plan_options){0});
    assert_int_equal(fake_gpu.graph_launches, 0);
    assert_word_arrives_whole(&word, (be_plan_options){.may_record = true});
    assert_true(fake_gpu.graph_launches > 0);
}

static be_status round_up(be_job *job, be_error *failure) {
    job->size = job->units = be_round_up(job->size, 8);
    return BE_OK;
}

static void mistakes_are_errors(void **state) {
    const be_workload good = sample_workload(SAMPLE_HISTOGRAM, NULL);
    be_workload rounding = good, huge = good;
    rounding.plan = round_up, huge.partial_bytes = BE_MAX_PARTIAL_BYTES + 1;
    const struct {
        const be_workload *workload;
        be_plan_options options;
        const char *words;
    } cases[] = {{NULL, OPTIONS(), "workload is NULL"},
                 {&(be_workload){0}, OPTIONS(), "BE_WORKLOAD_HEADER"},
                 {&(be_workload){BE_WORKLOAD_HEADER, .name = "x"}, OPTIONS(), "no .range"},
                 {&rounding, OPTIONS(), "rounds a size of 5 to 8"},
                 {&huge, OPTIONS(), "limit of 1 MiB"},
                 {&good, {0}, "BE_PLAN_OPTIONS_INIT"},
                 {&good, OPTIONS(.executor = "pol"), "'pol' is not one of serial"},
                 {&good, OPTIONS(.executor = "auto"), "needs a tuning"},
                 {&good, OPTIONS(.executor = "gpu-cold"), "whole process"},
                 {&good, OPTIONS(.threads = 5000), "at most 4096 threads"},
                 {&good, OPTIONS(.pin = 9), "not a be_pin"},
                 {&good, OPTIONS(.memory = "fast"), "'fast' is not one of"},
                 {&good, OPTIONS(.params = (double[]){99}), "which is a number from 0 to 4"}};
    be_plan *plan = (be_plan *)&error;
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        assert_fails(be_plan_create(cases[i].workload, 5, &cases[i].options, &plan, &error),
                     BE_INVALID, cases[i].words);
        assert_null(plan);
    }
    assert_fails(be_plan_create(&good, 5, &OPTIONS(.executor = "gpu"), &plan, &error),
                 BE_UNAVAILABLE, "no GPU kernel");
    assert_int_equal(be_plan_create(&good, 5, NULL, NULL, NULL), BE_INVALID);
    assert_int_equal(be_plan_run(NULL, NULL, NULL, NULL), BE_INVALID);
    assert_ok(be_plan_create(&good, 5, NULL, &plan, NULL));
    uint32_t data[SAMPLE_BINS] = {0};
    assert_fails(be_plan_run(plan, NULL, data, &error), BE_INVALID, "buffer 0 of sample is NULL");
    assert_fails(be_plan_run(plan, (void *[]){data}, NULL, &error), BE_INVALID, "needs a result");
    be_plan_destroy(plan);
}

static void count_items(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    *(uint64_t *)context += end - begin;
}

static void null_is_safe_in_the_older_functions_too(void **state) {
    assert_null(be_pick(NULL, 1));
    assert_null(be_profile_find(NULL, "x"));
    assert_null(be_plan_config(NULL));
    assert_int_equal(be_profile_load("x", NULL, NULL), BE_INVALID);
    assert_int_equal(be_pool_create(NULL, NULL, NULL), BE_INVALID);
    be_pool_enter(NULL), be_pool_leave(NULL), be_plan_destroy(NULL);
    uint64_t items = 0;
    be_pool_for(NULL, 4, 10, 3, count_items, &items);
    assert_int_equal(items, 10);
    be_pool *pool;
    assert_ok(be_pool_create(NULL, &pool, NULL));
    be_pool_for(pool, 0, 10, 0, NULL, NULL);
    be_pool_for(pool, 0, 10, 0, be_pool_nothing, NULL);
    be_pool_destroy(pool);
}

/* Serial below 100, then the GPU from page-locked memory. Next come pageable memory and a pool. */
static be_tuning *made_up_tuning(const be_rig *rig) {
    static be_tuning tuning;
    const be_config configs[] = {{"serial", .threads = 1},
                                 {"pool", .threads = 3},
                                 {"future", .threads = 2},
                                 {"gpu", "pageable", .threads = 2, .streams = 2},
                                 {"gpu", "pinned", .threads = 1, .streams = 4}};
    tuning = (be_tuning){
        .range_count = 2,
        .froms = {0, 100},
        .picks = {0, 4},
        .key = {.workload = "sample", .machine = be_machine_key(&rig->machine), .device = {"0"}},
        .count = BE_COUNT(configs)};
    for (size_t i = 0; i < BE_COUNT(configs); i++) {
        tuning.curves[i].config = configs[i];
        be_curve_add(&tuning.curves[i], 1000, (be_cost){.ns = 100 - (double)i});
    }
    return &tuning;
}

static void assert_picks(be_plan_options options, uint64_t size, const char *label) {
    const be_workload workload = sample_workload(SAMPLE_SCALE, launch);
    be_plan *plan;
    assert_ok(be_plan_create(&workload, size, &options, &plan, &error));
    assert_string_equal(be_config_label(be_plan_config(plan), BE_LABEL_SHORT).text, label);
    be_plan_destroy(plan);
}

static void a_tuning_picks_what_the_program_can_have(void **state) {
    const be_tuning *tuning = made_up_tuning(*state);
    assert_picks(OPTIONS(.tuning = tuning), 99, "serial");
    assert_picks(OPTIONS(.tuning = tuning, .memory = "pinned"), 100, "gpu, 4 streams");
    assert_picks(OPTIONS(.tuning = tuning, .executor = "auto"), 100, "gpu, 2 streams, pageable");
    fake = NULL;
    assert_picks(OPTIONS(.tuning = tuning), 100, "pool of 3");
}

static void a_tuning_for_something_else_is_refused(void **state) {
    be_tuning *tuning = made_up_tuning(*state);
    const be_workload workload = sample_workload(SAMPLE_SCALE, NULL);
    be_plan_options options = OPTIONS(.tuning = tuning, .executor = "pool");
    be_plan *plan;
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID, "not both");
    options.executor = NULL;
    tuning->key.parameters = be_textf("own input of 77, which=2");
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID, "parameters");
    options.params = (double[]){2};
    assert_picks(options, 5, "serial");
    tuning->key.machine = be_textf("a Z80");
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID, "(a Z80)");
    tuning->key.machine = be_machine_key(&((be_rig *)*state)->machine);
    tuning->key.device = be_textf("1");
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID,
                 "device 1, not on 0");
    tuning->key.device = be_textf("0");
    options.cache = "fresh";
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID, "a warm cache");
    tuning->key.workload = "other";
    assert_fails(be_plan_create(&workload, 5, &options, &plan, &error), BE_INVALID, "is for other");
}

static void a_failed_call_leaves_nothing_in_flight(void **state) {
    enum { COUNT = 1000000 };
    static uint32_t data[COUNT], other[COUNT];
    const be_workload workload = sample_workload(SAMPLE_SCALE, launch);
    const be_plan_options cases[] = {
        OPTIONS(.executor = "gpu", .streams = 3, .chunk = COUNT / 8),
        OPTIONS(.executor = "gpu", .streams = 3, .memory = "pageable-plain"),
        OPTIONS(.executor = "hybrid", .threads = 1, .streams = 3)};
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_plan *plan;
        assert_ok(be_plan_create(&workload, COUNT, &cases[i], &plan, &error));
        fake_gpu.launches_until_refusal = 3;
        assert_fails(be_plan_run(plan, (void *[]){data}, NULL, &error), BE_FAILED, "GPU launch");
        assert_int_equal(fake_gpu.queued, 0);
        /* Nor does the next call hand on what the failed one left. */
        memset(data, 0, sizeof data), memset(other, 0, sizeof other);
        assert_ok(be_plan_run(plan, (void *[]){other}, NULL, &error));
        for (size_t at = 0; at < COUNT; at++)
            if (data[at] != 0 || other[at] != 1)
                fail_msg("case %zu, item %zu", i, at);
        be_plan_destroy(plan);
    }
}

static be_span too_far(const be_job *job, unsigned buffer, uint64_t begin, uint64_t end) {
    return (be_span){4 * begin, 4 * end + 4096};
}

static void a_span_outside_its_buffer_is_named(void **state) {
    be_workload workload = sample_workload(SAMPLE_HISTOGRAM, launch);
    workload.span = too_far;
    uint32_t data[SAMPLE_BINS] = {0}, bins[SAMPLE_BINS];
    be_plan *plan;
    assert_ok(
        be_plan_create(&workload, 10, &OPTIONS(.executor = "gpu", .streams = 1), &plan, &error));
    assert_fails(be_plan_run(plan, (void *[]){data}, bins, &error), BE_FAILED,
                 "bytes 0 to 4136 of buffer 0, which has 40");
    be_plan_destroy(plan);
}

static void resident_plans_take_device_memory(void **state) {
    assert_resident_plans(launch, fake->gpu.api);
}

static void a_gpu_that_fails_to_start_may_start_later_and_no_alarm_is_touched(void **state) {
    be_gpu *gpu = &fake->gpu;
    gpu->timeout_s = 1;
    alarm(1000);
    fake_gpu.start_error = 3;
    assert_fails(be_gpu_start(gpu, 1, &error), BE_UNAVAILABLE, "error 3");
    assert_fails(be_gpu_start(gpu, 1, &error), BE_UNAVAILABLE, "error 3");
    fake_gpu.start_error = 0;
    assert_ok(be_gpu_start(gpu, 1, &error));
    assert_in_range(alarm(0), 900, 1000);
}

#define test(name) cmocka_unit_test_setup(name, with_gpu)

int main(void) {
    const struct CMUnitTest tests[] = {
        test(cpu_plans_run_on_the_callers_memory),
        test(gpu_plans_run_on_the_callers_memory),
        test(resident_plans_take_device_memory),
        test(many_threads_each_have_a_plan),
        test(a_worker_runs_one_range_at_a_time),
        test(no_stream_has_the_worker_of_a_thread_beside_it),
        test(half_a_word_is_no_answer_and_no_graph_is_recorded_unasked),
        test(mistakes_are_errors),
        test(null_is_safe_in_the_older_functions_too),
        test(a_tuning_picks_what_the_program_can_have),
        test(a_tuning_for_something_else_is_refused),
        test(a_failed_call_leaves_nothing_in_flight),
        test(a_span_outside_its_buffer_is_named),
        test(a_gpu_that_fails_to_start_may_start_later_and_no_alarm_is_touched),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
