#include "exec/pipeline.h"

static be_status resident_enter(be_runner *runner, be_error *error) {
    be_mirror *mirror = &runner->task->mirror;
    if (!mirror->inputs_present)
        BE_TRY(be_pipeline_run(runner, BE_STEP_IN, error));
    mirror->inputs_present = true;
    return BE_OK;
}

static be_status resident_run(be_runner *runner, be_error *error) {
    return be_pipeline_run(runner, BE_STEP_KERNEL, error);
}

static be_status resident_collect(be_runner *runner, be_error *error) {
    return be_pipeline_run(runner, BE_STEP_OUT, error);
}

static be_status resident_profile(be_runner *runner, be_phases *phases, be_error *error) {
    return be_pipeline_profile(runner, BE_STEP_KERNEL, phases, error);
}

const be_executor be_executor_gpu_resident = {
    .name = "gpu-resident",
    .summary = "the data is already on the device: launch, kernel, wait",
    .phrase = "the GPU with resident data",
    .colour = "#56B4E9",
    .on_gpu = true,
    .open = be_pipeline_open,
    .enter = resident_enter,
    .run = resident_run,
    .collect = resident_collect,
    .profile = resident_profile,
};
