#include "experiments/startup/measure.h"

#include "base/clock.h"
#include "base/parse.h"
#include "experiments/startup/records.h"
#include "harness/start_up.h"
#include "kernels/workloads.h"
#include "subjects/workload/race.h"

#include <stdlib.h>

static const char repay_group[] = "polynomial";

static be_status start_up(void *context, size_t setting, double *laps_ns, be_error *error) {
    const be_gpu *gpu = context;
    setenv(settings[setting].variable, settings[setting].value, 1);
    int devices;
    void *memory;
    int64_t mark_ns = be_now_ns();
    BE_TRY(BE_GPU(gpu, error, start_driver, &devices));
    laps_ns[LAP_DRIVER] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, start_context, gpu->device));
    laps_ns[LAP_CONTEXT] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, allocate, &memory, 1 << 20));
    laps_ns[LAP_ALLOCATION] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, launch_empty, NULL));
    BE_TRY(BE_GPU(gpu, error, stream_wait, NULL));
    laps_ns[LAP_LAUNCH] = be_lap_ns(&mark_ns);
    return BE_OK;
}

be_status be_measure_start_up(be_bench *bench, size_t count, double budget_ns, be_error *error) {
    const be_start_up fresh = {.body = start_up,
                               .context = &bench->rig->gpu,
                               .groups = setting_names,
                               .group_count = count,
                               .laps = lap_names,
                               .lap_count = LAPS,
                               .exit_lap = LAP_TEARDOWN};
    return be_race_start_ups(bench, &fresh, budget_ns, error);
}

be_status be_measure_startup(be_bench *bench, be_error *error) {
    BE_TRY(be_measure_start_up(bench, BE_COUNT(settings), 0.9 * be_bench_left_ns(bench), error));
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_polynomial, &problem, error));
    be_configs configs = {0};
    be_configs_add(&configs,
                   BE_CONFIG(&be_executor_pool, .threads = bench->rig->machine.usable_cpus,
                             .pin = bench->pin));
    be_configs_add(&configs, BE_CONFIG(&be_executor_gpu, .streams = 4));
    be_list sizes = {0};
    be_list_add_range(&sizes, 10000, bench->quick ? 2000000 : 10000000, BE_STEPS_SIZES);
    for (size_t i = 0; i < sizes.count; i++) {
        be_race race = {.problem = &problem,
                        .size = sizes.values[i],
                        .group = repay_group,
                        .budget_ns = be_bench_left_ns(bench) / (double)(sizes.count - i + 1)};
        BE_TRY(be_race_try(bench, &race, &configs, error));
    }
    return BE_OK;
}
