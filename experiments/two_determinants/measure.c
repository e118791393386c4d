#include "base/clock.h"
#include "experiments/two_determinants/records.h"
#include "kernels/determinant/determinant.h"
#include "kernels/workloads.h"
#include "subjects/workload/sweep.h"

#include <inttypes.h>

enum { REPEATS = 1000 };

static void nothing(void) {
}

static void unused_pairs(void) {
    for (int i = 0; i < REPEATS; i++) {
        (void)be_determinant_of(be_classic_pair);
        (void)be_determinant_of(be_classic_pair + 9);
    }
}

/* A volatile input cannot be hoisted out of the loop, and a volatile result cannot be dropped. */
static void used_pairs(void) {
    const int32_t *volatile pair = be_classic_pair;
    volatile int64_t result = 0;
    for (int i = 0; i < REPEATS; i++) {
        result = be_determinant_of(pair);
        result = be_determinant_of(pair + 9);
    }
    (void)result;
}

static be_status time_once_each(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)error;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        (*(void (**)(void))self)();
        *elapsed_ns += be_since_ns(start_ns);
    }
    return BE_OK;
}

static be_status measure_timer(be_bench *bench, be_error *error) {
    void (*works[])(void) = {nothing, unused_pairs, used_pairs};
    be_timed timed[BE_COUNT(works)];
    be_measurement records[BE_COUNT(works)];
    for (size_t i = 0; i < BE_COUNT(works); i++) {
        timed[i] = (be_timed){.self = &works[i], .run = time_once_each, .self_timed = true};
        records[i] = (be_measurement){.group = timer_group, .label = timer_labels[i]};
    }
    BE_TRY(be_bench_compare(bench, timed, records, BE_COUNT(works), be_bench_left_ns(bench) / 20,
                            error));
    const int64_t first = be_determinant_of(be_classic_pair);
    return be_bench_facts(bench,
                          json_pack("{ss ss}", "in_64_bits", be_textf("%" PRId64, first).text,
                                    "in_32_bits", be_textf("%" PRId32, (int32_t)first).text),
                          error);
}

be_status be_measure_two_determinants(be_bench *bench, be_error *error) {
    if (bench->replica.number < be_bench_processes(bench))
        BE_TRY(measure_timer(bench, error));
    bench->races = 1;
    const be_problem problem = be_problem_of(&be_workload_determinant, bench->seed, bench->isa);
    be_sweep sweep = {.problem = &problem, .own_sizes = true};
    be_list_add_range(&sweep.sizes, 2, bench->quick ? 1000000 : 2000000,
                      bench->quick ? BE_STEPS_DECADES : BE_STEPS_SIZES);
    const be_executor *const executors[] = {&be_executor_serial, &be_executor_spawn,
                                            &be_executor_pool};
    for (size_t i = 0; i < BE_COUNT(executors); i++)
        be_configs_add(&sweep.configs, BE_CONFIG(executors[i], .threads = 2, .pin = bench->pin));
    const be_status status = be_sweep_run(bench, &sweep, error);
    /* The timers need their processes, even if the sweep is out of time. */
    bench->replica.again |= bench->replica.number + 1 < be_bench_processes(bench);
    return status;
}
