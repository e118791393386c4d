/* The linker routes the product's calls of these functions through here. */
#include "kernels/workloads.h"
#include "subjects/workload/race.h"
#include "tests/support/support.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

static int creations_left = -1;
static atomic_int allocations_left = -1;
static bool binding_fails;
static atomic_int running;

typedef struct start {
    void *(*body)(void *);
    void *argument;
} start;

static void *counted(void *context) {
    const start *begin = context;
    void *result = begin->body(begin->argument);
    running--;
    return result;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names */
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(pthread_setaffinity_np) __real_pthread_setaffinity_np, __wrap_pthread_setaffinity_np;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*body)(void *), void *argument) {
    static start starts[64];
    static size_t next;
    if (creations_left == 0)
        return EAGAIN;
    creations_left--;
    running++;
    start *begin = &starts[next++ % BE_COUNT(starts)];
    *begin = (start){body, argument};
    return __real_pthread_create(thread, attributes, counted, begin);
}

int __wrap_pthread_setaffinity_np(pthread_t thread, size_t bytes, const cpu_set_t *set) {
    return binding_fails ? EINVAL : __real_pthread_setaffinity_np(thread, bytes, set);
}

#define FAILING(name, failure, parameters, arguments)                                              \
    void *__real_##name parameters, *__wrap_##name parameters;                                     \
    void *__wrap_##name parameters {                                                               \
        return allocations_left-- == 0 ? (errno = ENOMEM, (failure)) : __real_##name arguments;    \
    }

/* NOLINTBEGIN(bugprone-macro-parentheses, performance-no-int-to-ptr) */
FAILING(malloc, NULL, (size_t bytes), (bytes))
FAILING(calloc, NULL, (size_t count, size_t bytes), (count, bytes))
FAILING(aligned_alloc, NULL, (size_t alignment, size_t bytes), (alignment, bytes))
FAILING(reallocarray, NULL, (void *old, size_t count, size_t bytes), (old, count, bytes))
FAILING(mmap, MAP_FAILED, (void *at, size_t bytes, int access, int flags, int file, off_t offset),
        (at, bytes, access, flags, file, offset))
/* NOLINTEND(bugprone-macro-parentheses, performance-no-int-to-ptr) */
/* NOLINTEND(bugprone-reserved-identifier) */

static void a_pool_that_cannot_start_leaves_no_thread(void **state) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 6;
    be_pool *pool;
    creations_left = 3;
    assert_fails(be_pool_create(&options, &pool, &error), BE_FAILED, "thread 5 of 6");
    creations_left = -1;
    assert_null(pool);
    assert_int_equal(running, 0);
}

static void spawn_releases_threads_that_wait_between_passes(void **state) {
    be_problem problem = be_problem_of(&be_workload_reduce, 1, BE_ISA_PORTABLE);
    problem.workload.passes = 3;
    be_solo run;
    assert_ok(solve(&run, *state, &problem, 100, (be_config){"spawn", .threads = 4}));
    const int helpers = running;
    creations_left = 2;
    assert_fails(be_drive_verify(&run.plan, &error), BE_FAILED, "thread 3 of 4");
    creations_left = -1;
    assert_int_equal(running, helpers);
    be_solo_close(&run);
}

static void work_goes_on_unpinned_when_binding_fails(void **state) {
    const be_problem problem = be_problem_of(&be_workload_reduce, 1, BE_ISA_PORTABLE);
    be_solo run;
    binding_fails = true;
    assert_ok(solve(&run, *state, &problem, 1000, (be_config){"pool", .threads = 2}));
    binding_fails = false;
    assert_false(be_pool_pinned(run.plan.pool));
    be_solo_close(&run);
}

/* Each allocation in turn, until a race gets through without meeting the failure. */
static void any_allocation_may_fail_in_a_race(void **state) {
    const be_problem problem = be_problem_of(&be_workload_canny, 1, BE_ISA_PORTABLE);
    int failures = 0;
    for (bool met = true; met; failures += met) {
        be_journal journal;
        assert_ok(be_journal_open(&journal, NULL, json_object(), &error));
        assert_ok(be_journal_add(&journal, "begin", json_pack("{ss}", "experiment", "x"), &error));
        be_bench bench = {.rig = *state, .journal = &journal};
        be_configs configs = {0};
        be_configs_add(&configs, (be_config){"pool", .threads = 2});
        be_configs_add(&configs, (be_config){"spawn", .threads = 2, .pin = BE_PIN_NONE});
        allocations_left = failures;
        const be_status status = be_race_run(&bench, &(be_race){&problem, 100}, &configs, &error);
        met = allocations_left < 0;
        allocations_left = -1;
        const be_study *study = be_journal_study(&journal);
        if (met)
            assert_non_null(strstr(
                status ? error.message : be_json_string_at(json_array_get(study->notes, 0), "why"),
                "memory"));
        else
            assert_int_equal(study->count, 2);
        assert_int_equal(running, 0);
        be_journal_close(&journal);
    }
    assert_true(failures >= 8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pool_that_cannot_start_leaves_no_thread),
        cmocka_unit_test(spawn_releases_threads_that_wait_between_passes),
        cmocka_unit_test(work_goes_on_unpinned_when_binding_fails),
        cmocka_unit_test(any_allocation_may_fail_in_a_race),
    };
    return cmocka_run_group_tests(tests, rig_set_up, rig_tear_down);
}
