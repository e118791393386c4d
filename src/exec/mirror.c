#include "exec/mirror.h"

#include "base/clock.h"

#include <string.h>

static const size_t workspaces_bytes = (size_t)BE_MAX_STREAMS * BE_WORKSPACE_BYTES;
static const size_t partials_bytes = BE_MAX_PARTS * sizeof(be_partial);

be_status be_mirror_admit(const be_task *task, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    if (!gpu->api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", gpu->absence.text);
    if (!task->workload->enqueue)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s has no GPU kernel", task->workload->name);
    if (task->device_bytes + workspaces_bytes > gpu->info.free_bytes)
        return BE_FAIL(error, BE_UNAVAILABLE, "it needs %s on the GPU, where %s is free",
                       be_format_bytes((double)task->device_bytes).text,
                       be_format_bytes((double)gpu->info.free_bytes).text);
    return BE_OK;
}

be_status be_mirror_allocate(be_task *task, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    be_mirror *mirror = &task->mirror;
    if (task->workload->merge && !mirror->partials)
        BE_TRY(BE_GPU(gpu, error, allocate_host, (void **)&mirror->partials, partials_bytes));
    return mirror->memory ? BE_OK
                          : BE_GPU(gpu, error, allocate, (void **)&mirror->memory,
                                   task->device_bytes + workspaces_bytes);
}

be_status be_mirror_open(be_task *task, unsigned streams, be_error *error) {
    be_gpu *gpu = &task->rig->gpu;
    BE_TRY(be_gpu_start(gpu, streams, error));
    if (task->mirror.ready)
        return BE_OK;
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_mirror_allocate(task, error));
    BE_TRY(BE_GPU(gpu, error, fill, be_mirror_workspace(task, 0), 0, workspaces_bytes,
                  gpu->streams[0]));
    BE_TRY(be_gpu_wait(gpu, 1, error));
    task->mirror.allocate_ns = be_since_ns(start_ns);
    task->mirror.ready = true;
    return BE_OK;
}

void be_mirror_close(be_task *task) {
    const be_gpu_api *api = task->rig->gpu.api;
    if (task->mirror.memory)
        api->release(task->mirror.memory);
    if (task->mirror.host_pinned)
        api->unpin(task->memory);
    if (task->mirror.partials)
        api->release_host(task->mirror.partials);
    if (task->mirror.staging)
        api->release_host(task->mirror.staging);
    task->mirror = (be_mirror){0};
}

be_status be_mirror_pin(be_task *task, bool pinned, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    be_mirror *mirror = &task->mirror;
    if (mirror->host_pinned == pinned || task->copied_bytes == 0)
        return BE_OK;
    const int64_t start_ns = be_now_ns();
    BE_TRY(pinned ? BE_GPU(gpu, error, pin, task->memory, task->copied_bytes)
                  : BE_GPU(gpu, error, unpin, task->memory));
    if (pinned && mirror->pin_ns == 0)
        mirror->pin_ns = be_since_ns(start_ns);
    mirror->host_pinned = pinned;
    return BE_OK;
}

be_status be_mirror_add_staging(be_task *task, size_t bytes, be_error *error) {
    be_mirror *mirror = &task->mirror;
    if (mirror->staging)
        return BE_OK;
    const int64_t start_ns = be_now_ns();
    BE_TRY(BE_GPU(&task->rig->gpu, error, allocate_host, (void **)&mirror->staging, bytes));
    mirror->staging_ns = be_since_ns(start_ns);
    return BE_OK;
}

be_status be_mirror_poison(be_task *task, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    be_mirror *mirror = &task->mirror;
    mirror->inputs_present = false;
    if (mirror->partials)
        memset(mirror->partials, BE_POISON, partials_bytes);
    BE_TRY(
        BE_GPU(gpu, error, fill, mirror->memory, BE_POISON, task->device_bytes, gpu->streams[0]));
    return be_gpu_wait(gpu, 1, error);
}
