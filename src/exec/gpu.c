#include "exec/mirror.h"
#include "exec/pipeline.h"

static be_status gpu_enter(be_runner *runner, be_error *error) {
    const bool pinned = runner->config.memory == BE_MEMORY_PINNED;
    BE_TRY(be_mirror_pin(runner->task, pinned, error));
    runner->one_off.ns[BE_PHASE_PIN] = pinned ? runner->task->mirror.pin_ns : 0;
    return BE_OK;
}

static be_status gpu_run(be_runner *runner, be_error *error) {
    return be_pipeline_run(runner, BE_STEP_ALL, error);
}

static be_status gpu_profile(be_runner *runner, be_phases *phases, be_error *error) {
    return be_pipeline_profile(runner, BE_STEP_ALL, phases, error);
}

const be_executor be_executor_gpu = {
    .name = "gpu",
    .summary = "host memory to host memory, in chunks over CUDA streams",
    .phrase = "the GPU on # streams",
    .colour = "#009E73",
    .streamed = true,
    .on_gpu = true,
    .open = be_pipeline_open,
    .enter = gpu_enter,
    .run = gpu_run,
    .profile = gpu_profile,
};
