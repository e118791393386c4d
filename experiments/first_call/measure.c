#include "base/clock.h"
#include "experiments/first_call/records.h"
#include "harness/start_up.h"
#include "kernels/workloads.h"
#include "runtime/gpu/mirror.h"
#include "runtime/gpu/pipeline.h"
#include "subjects/workload/solo.h"
#include "subjects/workload/verify.h"

#include <stdlib.h>

/* Any call can come first only on device 0, so the others are hidden. */
static void show_only(be_gpu *gpu) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    for (int skipped = 0; visible && skipped < gpu->device; skipped++)
        visible += strcspn(visible, ",") + (strchr(visible, ',') != NULL);
    if (gpu->device)
        setenv("CUDA_VISIBLE_DEVICES", visible ? visible : be_textf("%d", gpu->device).text, 1);
    gpu->device = 0;
}

static be_status make_call(be_storage *storage, int step, be_error *error) {
    const be_gpu *gpu = &storage->rig->gpu;
    void *event;
    if (step == MALLOC)
        return be_mirror_allocate(storage, error);
    return step == EVENT ? BE_GPU(gpu, error, event_create, &event, BE_EVENT_TIMED)
                         : BE_GPU(gpu, error, start_context, gpu->device);
}

static be_status time_warm_kernels(be_plan *plan, double *ns, be_error *error) {
    const be_route kernels = be_route_of(plan, BE_STEP_KERNEL);
    be_phases phases = {0};
    BE_TRY(be_pipeline_time(plan, kernels, &phases, error));
    ns[KERNEL] = phases.ns[BE_PHASE_KERNEL];
    const int64_t start_ns = be_now_ns();
    const be_status status = be_pipeline_enqueue(plan, &kernels, 1, error);
    ns[LAUNCH] = be_since_ns(start_ns);
    return be_pipeline_finish(plan, &kernels, 1, status, error);
}

static be_status in_fresh_process(void *context, size_t order, double *ns, be_error *error) {
    be_dataset *data = context;
    const be_config config =
        BE_CONFIG(&be_executor_gpu, .memory = be_memory_names[BE_MEMORY_PLAIN]);
    be_plan plan;
    data->helpers = NULL; /* threads do not survive a fork */
    show_only(&data->storage.rig->gpu);
    BE_TRY(be_dataset_poison(data, error));
    int64_t mark_ns = be_now_ns();
    for (int position = 0; position < ORDERS; position++) {
        BE_TRY(make_call(&data->storage, step_of((int)order, position), error));
        ns[step_of((int)order, position)] = be_lap_ns(&mark_ns);
    }
    BE_TRY(be_plan_open(&plan, &data->storage, &config, error));
    BE_TRY(be_drive_call(&plan, error));
    ns[COMPUTE] = be_lap_ns(&mark_ns);
    BE_TRY(be_dataset_verify(data, error));
    return time_warm_kernels(&plan, ns, error);
}

static be_status race_orders(be_bench *bench, be_solo *cpu, be_error *error) {
    BE_TRY(be_mirror_admit(&cpu->plan, error));
    const be_start_up fresh = {.body = in_fresh_process,
                               .context = &cpu->data,
                               .groups = order_names,
                               .group_count = ORDERS,
                               .laps = names,
                               .lap_count = READINGS,
                               .exit_lap = EXIT,
                               .like = {.size = cpu->data.storage.job.size, .verified = true}};
    return be_race_start_ups(
        bench, &fresh,
        fmax(0, -be_since_ns(bench->replica.study_deadline_ns)) / be_bench_processes(bench), error);
}

/* The CPU's answer meets the slow reference once, and the new processes compare theirs with it.
 */
be_status be_measure_first_call(be_bench *bench, be_error *error) {
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_canny, &problem, error));
    be_solo cpu;
    be_status status = be_solo_open(&cpu, bench->rig, &problem,
                                    bench->quick ? 1000000 : problem.workload.default_size,
                                    BE_CONFIG(&be_executor_serial, 0), error);
    if (status == BE_OK)
        status = race_orders(bench, &cpu, error);
    be_solo_close(&cpu);
    return status;
}
