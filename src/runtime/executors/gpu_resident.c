#include "runtime/gpu/mirror.h"
#include "runtime/gpu/shortcut.h"

#include <stdlib.h>

static be_status resident_open(be_plan *plan, be_error *error) {
    BE_TRY(be_pipeline_open(plan, 1, error));
    plan->state = calloc(1, sizeof(be_shortcut));
    if (!plan->state)
        return BE_NO_MEMORY(error);
    memcpy(plan->device_buffers, plan->storage->mirror.buffers, sizeof plan->device_buffers);
    be_shortcut_open(plan->state, plan,
                     (be_route){.steps = BE_STEP_KERNEL, .device = plan->device_buffers});
    return BE_OK;
}

static be_status resident_run(be_plan *plan, be_error *error) {
    const be_gpu *gpu = &plan->storage->rig->gpu;
    if (plan->follows) {
        BE_TRY(BE_GPU(gpu, error, event_record, gpu->events[0], plan->callers_stream));
        BE_TRY(BE_GPU(gpu, error, stream_follow, gpu->streams[0], gpu->events[0]));
    }
    return be_shortcut_run(plan->state, plan, error);
}

static be_status resident_time_phases(be_plan *plan, be_phases *phases, be_error *error) {
    return be_pipeline_time(plan, be_shortcut_route(plan->state), phases, error);
}

static void resident_close(be_plan *plan) {
    be_shortcut_close(plan->state, plan);
}

static be_status resident_copy_buffers(be_plan *plan, bool to_device, be_error *error) {
    const be_route route = be_route_of(plan, to_device ? BE_STEP_IN : BE_STEP_OUT);
    return be_pipeline_run(plan, &route, error);
}

const be_executor be_executor_gpu_resident = {
    .name = "gpu-resident",
    .summary = "the data is already on the device: launch, kernel, wait",
    .phrase = "the GPU with resident data",
    .colour = "#56B4E9",
    .traits = BE_NEEDS_GPU | BE_TAKES_WAIT | BE_TAKES_LAUNCH,
    .tunes = BE_TAKES_WAIT,
    .admit = be_mirror_admit,
    .open = resident_open,
    .run = resident_run,
    .time_phases = resident_time_phases,
    .close = resident_close,
    .copy_buffers = resident_copy_buffers,
};
