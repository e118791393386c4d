#include "exec/pipeline.h"

#include "exec/mirror.h"
#include "exec/runner.h"

/* The first copy in and the last copy out overlap nothing, so parts should be many. But each costs
 * three CUDA calls, and below a few MiB the bus idles between copies. */
static uint64_t parts_for(const be_task *task, unsigned streams) {
    const uint64_t least_bytes = 3 << 20, most_parts = 32;
    if (streams == 1)
        return 1;
    /* With copies in one direction at a time, there is only the kernel to hide. */
    const bool two_way = task->output_bytes && task->workload->passes == 1;
    return BE_MAX(streams, BE_MIN(task->copied_bytes / least_bytes, two_way ? most_parts : 8));
}

be_status be_pipeline_open(be_runner *runner, uint64_t parts, be_error *error) {
    be_task *task = runner->task;
    BE_TRY(be_mirror_open(task, runner->config.streams, error));
    runner->one_off.ns[BE_PHASE_STARTUP] = task->rig->gpu.startup_ns;
    runner->one_off.ns[BE_PHASE_ALLOCATE] = task->mirror.allocate_ns;
    return be_runner_split(runner, parts ? parts : parts_for(task, runner->config.streams), error);
}

be_status be_pipeline_enter(be_runner *runner, be_error *error) {
    const bool pinned = runner->config.memory == BE_MEMORY_PINNED;
    BE_TRY(be_mirror_pin(runner->task, pinned, error));
    if (pinned)
        runner->one_off.ns[BE_PHASE_PIN] = runner->task->mirror.pin_ns;
    return BE_OK;
}

static be_status copy(const be_task *task, const be_route *route, be_role role,
                      const be_range *range, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        if (task->job.layout[i].role != role)
            continue;
        const be_span span = be_task_span(task, i, range->begin, range->end);
        const size_t offset = task->offsets[i] + span.begin, bytes = span.end - span.begin;
        char *host = (route->pinned ? route->pinned : task->memory) + offset;
        char *device = task->mirror.memory + offset;
        if (route->stage)
            BE_TRY(role == BE_INPUT
                       ? be_stage_in(route->stage, device, host, bytes, range->stream, error)
                       : be_stage_out(route->stage, host, device, bytes, range->stream, error));
        else
            BE_TRY(role == BE_INPUT
                       ? BE_GPU(gpu, error, copy_in, device, host, bytes, range->stream)
                       : BE_GPU(gpu, error, copy_out, host, device, bytes, range->stream));
    }
    return BE_OK;
}

be_status be_pipeline_send(const be_runner *runner, const be_route *route, unsigned pass,
                           be_batch batch, be_error *error) {
    const be_task *task = runner->task;
    const be_gpu *gpu = &task->rig->gpu;
    void *buffers[BE_MAX_BUFFERS];
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        buffers[i] =
            (route->mapped && task->offsets[i] < task->copied_bytes ? route->pinned
                                                                    : task->mirror.memory) +
            task->offsets[i];
    const be_range range = {.job = &task->job,
                            .buffers = buffers,
                            .begin = runner->split.bounds[batch.first],
                            .end = runner->split.bounds[batch.end],
                            .pass = pass,
                            .partial =
                                task->mirror.partials ? &task->mirror.partials[batch.first] : NULL,
                            .stream = gpu->streams[batch.stream],
                            .workspace = be_mirror_workspace(task, batch.stream)};
    if (route->steps & BE_STEP_IN && pass == 0)
        BE_TRY(copy(task, route, BE_INPUT, &range, error));
    if (route->steps & BE_STEP_KERNEL)
        BE_TRY(be_gpu_check(gpu, task->workload->enqueue(&range), "launch", error));
    if (route->steps & BE_STEP_OUT && pass + 1 == task->workload->passes)
        BE_TRY(copy(task, route, BE_OUTPUT, &range, error));
    return BE_OK;
}

be_status be_pipeline_enqueue(const be_runner *runner, const be_route *route, unsigned streams,
                              be_error *error) {
    for (unsigned pass = 0; pass < runner->task->workload->passes; pass++) {
        if (pass > 0)
            BE_TRY(be_gpu_barrier(&runner->task->rig->gpu, streams, error));
        for (unsigned part = 0; part < runner->split.parts; part++)
            BE_TRY(be_pipeline_send(runner, route, pass, (be_batch){part, part + 1, part % streams},
                                    error));
    }
    return route->stage ? be_stage_drain(route->stage, error) : BE_OK;
}

be_status be_pipeline_run(be_runner *runner, const be_route *route, be_error *error) {
    be_task *task = runner->task;
    const unsigned streams = BE_MIN(runner->config.streams, BE_MAX(1, runner->split.parts));
    BE_TRY(be_pipeline_enqueue(runner, route, streams, error));
    BE_TRY(be_gpu_wait(&task->rig->gpu, streams, error));
    if (route->steps & BE_STEP_KERNEL)
        be_merge_parts(task, &runner->split, task->mirror.partials);
    return BE_OK;
}

static be_status time_step(const be_runner *runner, const be_route *route, void *const events[2],
                           double *total_ns, be_error *error) {
    const be_gpu *gpu = &runner->task->rig->gpu;
    double step_ns;
    BE_TRY(BE_GPU(gpu, error, event_record, events[0], gpu->streams[0]));
    BE_TRY(be_pipeline_enqueue(runner, route, 1, error));
    BE_TRY(BE_GPU(gpu, error, event_record, events[1], gpu->streams[0]));
    BE_TRY(BE_GPU(gpu, error, event_elapsed, events[0], events[1], &step_ns));
    *total_ns += step_ns;
    return BE_OK;
}

static be_status time_steps(const be_runner *runner, be_route route, void *events[2],
                            be_phases *phases, be_error *error) {
    const be_task *task = runner->task;
    const be_phase phase_of[] = {BE_PHASE_COPY_IN, BE_PHASE_KERNEL, BE_PHASE_COPY_OUT};
    const unsigned steps = route.steps & ~(task->input_bytes ? 0U : BE_STEP_IN) &
                           ~(task->output_bytes ? 0U : BE_STEP_OUT);
    for (unsigned i = 0; i < 2; i++)
        BE_TRY(BE_GPU(&task->rig->gpu, error, event_create, &events[i], true));
    for (unsigned i = 0; i < BE_COUNT(phase_of); i++) {
        route.steps = steps & 1U << i;
        if (route.steps)
            BE_TRY(time_step(runner, &route, events, &phases->ns[phase_of[i]], error));
    }
    return BE_OK;
}

be_status be_pipeline_profile(be_runner *runner, be_route route, be_phases *phases,
                              be_error *error) {
    void *events[2] = {NULL, NULL};
    const be_status status = time_steps(runner, route, events, phases, error);
    for (unsigned i = 0; i < 2; i++)
        if (events[i])
            runner->task->rig->gpu.api->event_destroy(events[i]);
    return status;
}
