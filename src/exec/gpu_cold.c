/* One call in a process that has never used CUDA, written as a one-shot program would write it: one
 * stream, pageable memory. The clock runs from its first CUDA call until the answer is on the host.
 *
 * The process is a fork, so it has the input already. That works only while the parent has not used
 * CUDA itself, which be_runner_admit sees to. */
#include "base/child.h"
#include "base/clock.h"
#include "exec/mirror.h"
#include "exec/pipeline.h"
#include "exec/verify.h"

static be_status first_call(void *context, void *reply, be_error *error) {
    be_runner *runner = context;
    be_task *task = runner->task;
    double *phase_ns = ((be_phases *)reply)->ns;
    task->helpers = NULL; /* threads do not survive a fork */
    BE_TRY(be_task_poison(task, error));

    int64_t mark_ns = be_now_ns();
    BE_TRY(be_gpu_start(&task->rig->gpu, 1, error));
    phase_ns[BE_PHASE_STARTUP] = be_lap_ns(&mark_ns);
    BE_TRY(be_pipeline_open(runner, 1, error));
    phase_ns[BE_PHASE_ALLOCATE] = be_lap_ns(&mark_ns);
    BE_TRY(be_pipeline_run(runner, &(be_route){.steps = BE_STEP_IN}, error));
    phase_ns[BE_PHASE_COPY_IN] = be_lap_ns(&mark_ns);
    BE_TRY(be_pipeline_run(runner, &(be_route){.steps = BE_STEP_KERNEL}, error));
    phase_ns[BE_PHASE_KERNEL] = be_lap_ns(&mark_ns);
    BE_TRY(be_pipeline_run(runner, &(be_route){.steps = BE_STEP_OUT}, error));
    phase_ns[BE_PHASE_COPY_OUT] = be_lap_ns(&mark_ns);
    return be_task_verify(task, error);
}

static be_status cold_open(be_runner *runner, be_error *error) {
    (void)runner, (void)error;
    return BE_OK;
}

static be_status cold_profile(be_runner *runner, be_phases *phases, be_error *error) {
    /* The longest kernel cannot be known, so the allowance grows by a second for 100k items. */
    const uint64_t timeout_s = runner->task->job.size / 100000;
    be_child child = {.body = first_call,
                      .context = runner,
                      .reply = phases,
                      .reply_bytes = sizeof *phases,
                      .timeout_s = (int)BE_MIN(timeout_s, 86400)};
    const be_status status = be_gpu_fresh(&runner->task->rig->gpu, &child, error);
    if (status == BE_OK)
        runner->task->delivery.deliver = NULL; /* the child has made it */
    return status;
}

const be_executor be_executor_gpu_cold = {
    .name = "gpu-cold",
    .summary = "a fresh process: driver and context start-up, allocation, copies, kernel",
    .phrase = "a cold GPU",
    .colour = "#D55E00",
    .on_gpu = true,
    .fresh = true,
    .open = cold_open,
    .profile = cold_profile,
};
