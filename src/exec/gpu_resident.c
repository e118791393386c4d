#include "exec/shortcut.h"

#include <stdlib.h>

static const be_route kernels = {.steps = BE_STEP_KERNEL};

static be_status resident_enter(be_runner *runner, be_error *error) {
    be_mirror *mirror = &runner->task->mirror;
    if (!mirror->inputs_present)
        BE_TRY(be_pipeline_run(runner, &(be_route){.steps = BE_STEP_IN}, error));
    mirror->inputs_present = true;
    return BE_OK;
}

static be_status resident_open(be_runner *runner, be_error *error) {
    BE_TRY(be_pipeline_open(runner, 1, error));
    if (runner->split.parts == 0)
        return BE_OK;
    runner->state = calloc(1, sizeof(be_shortcut));
    if (!runner->state)
        return BE_NO_MEMORY(error);
    BE_TRY(resident_enter(runner, error));
    return be_shortcut_open(runner->state, runner, kernels, error);
}

static be_status resident_run(be_runner *runner, be_error *error) {
    return runner->state ? be_shortcut_run(runner->state, runner, error)
                         : be_pipeline_run(runner, &kernels, error);
}

static be_status resident_collect(be_runner *runner, be_error *error) {
    return be_pipeline_run(runner, &(be_route){.steps = BE_STEP_OUT}, error);
}

static be_status resident_profile(be_runner *runner, be_phases *phases, be_error *error) {
    return be_pipeline_profile(runner, kernels, phases, error);
}

static void resident_close(be_runner *runner) {
    be_shortcut_close(runner->state, runner);
}

const be_executor be_executor_gpu_resident = {
    .name = "gpu-resident",
    .summary = "the data is already on the device: launch, kernel, wait",
    .phrase = "the GPU with resident data",
    .colour = "#56B4E9",
    .on_gpu = true,
    .open = resident_open,
    .enter = resident_enter,
    .run = resident_run,
    .collect = resident_collect,
    .profile = resident_profile,
    .close = resident_close,
};
