#include "exec/pipeline.h"

#include "exec/mirror.h"
#include "exec/runner.h"

/* Large enough that a copy runs at full speed, small enough that the first and last are short. */
static const uint64_t part_bytes = 8 << 20;

be_status be_pipeline_open(be_runner *runner, be_error *error) {
    be_task *task = runner->task;
    const unsigned streams = runner->config.streams;
    BE_TRY(be_mirror_open(task, streams, error));
    runner->one_off.ns[BE_PHASE_STARTUP] = task->rig->gpu.startup_ns;
    runner->one_off.ns[BE_PHASE_ALLOCATE] = task->mirror.allocate_ns;
    return be_runner_split(
        runner, streams == 1 ? 1 : BE_MAX(streams, task->copied_bytes / part_bytes), error);
}

static be_status copy(const be_runner *runner, be_role role, unsigned part, void *stream,
                      be_error *error) {
    const be_task *task = runner->task;
    const be_gpu *gpu = &task->rig->gpu;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        if (task->job.layout[i].role != role)
            continue;
        const be_span span =
            be_task_span(task, i, runner->split.bounds[part], runner->split.bounds[part + 1]);
        char *host = (char *)task->job.buffers[i] + span.begin;
        char *device = (char *)task->mirror.buffers[i] + span.begin;
        const size_t bytes = span.end - span.begin;
        BE_TRY(role == BE_INPUT ? BE_GPU(gpu, error, copy_in, device, host, bytes, stream)
                                : BE_GPU(gpu, error, copy_out, host, device, bytes, stream));
    }
    return BE_OK;
}

static be_status launch(const be_runner *runner, unsigned pass, unsigned part, unsigned stream,
                        be_error *error) {
    const be_task *task = runner->task;
    const be_gpu *gpu = &task->rig->gpu;
    const be_range range = {.job = &task->job,
                            .buffers = task->mirror.buffers,
                            .begin = runner->split.bounds[part],
                            .end = runner->split.bounds[part + 1],
                            .pass = pass,
                            .partial = task->mirror.partials ? &task->mirror.partials[part] : NULL,
                            .stream = gpu->streams[stream],
                            .workspace = be_mirror_workspace(task, stream)};
    return be_gpu_check(gpu, task->workload->enqueue(&range), "launch", error);
}

static be_status enqueue(const be_runner *runner, unsigned steps, unsigned streams,
                         be_error *error) {
    const be_gpu *gpu = &runner->task->rig->gpu;
    const unsigned last = runner->task->workload->passes - 1;
    for (unsigned pass = 0; pass <= last; pass++) {
        if (pass > 0)
            BE_TRY(be_gpu_barrier(gpu, streams, error));
        for (unsigned part = 0; part < runner->split.parts; part++) {
            const unsigned stream = part % streams;
            if (steps & BE_STEP_IN && pass == 0)
                BE_TRY(copy(runner, BE_INPUT, part, gpu->streams[stream], error));
            if (steps & BE_STEP_KERNEL)
                BE_TRY(launch(runner, pass, part, stream, error));
            if (steps & BE_STEP_OUT && pass == last)
                BE_TRY(copy(runner, BE_OUTPUT, part, gpu->streams[stream], error));
        }
    }
    return BE_OK;
}

be_status be_pipeline_run(be_runner *runner, unsigned steps, be_error *error) {
    be_task *task = runner->task;
    const unsigned streams = BE_MIN(runner->config.streams, BE_MAX(1, runner->split.parts));
    BE_TRY(enqueue(runner, steps, streams, error));
    BE_TRY(be_gpu_wait(&task->rig->gpu, streams, error));
    if (steps & BE_STEP_KERNEL)
        be_merge_parts(task, &runner->split, task->mirror.partials);
    return BE_OK;
}

static be_status time_step(const be_runner *runner, unsigned step, void *const events[2],
                           double *total_ns, be_error *error) {
    const be_gpu *gpu = &runner->task->rig->gpu;
    double step_ns;
    BE_TRY(BE_GPU(gpu, error, event_record, events[0], gpu->streams[0]));
    BE_TRY(enqueue(runner, step, 1, error));
    BE_TRY(BE_GPU(gpu, error, event_record, events[1], gpu->streams[0]));
    BE_TRY(BE_GPU(gpu, error, event_elapsed, events[0], events[1], &step_ns));
    *total_ns += step_ns;
    return BE_OK;
}

static be_status time_steps(const be_runner *runner, unsigned steps, void *events[2],
                            be_phases *phases, be_error *error) {
    const be_task *task = runner->task;
    for (unsigned i = 0; i < 2; i++)
        BE_TRY(BE_GPU(&task->rig->gpu, error, event_create, &events[i], true));
    if (steps & BE_STEP_IN && task->input_bytes)
        BE_TRY(time_step(runner, BE_STEP_IN, events, &phases->ns[BE_PHASE_COPY_IN], error));
    BE_TRY(time_step(runner, BE_STEP_KERNEL, events, &phases->ns[BE_PHASE_KERNEL], error));
    if (steps & BE_STEP_OUT && task->output_bytes)
        BE_TRY(time_step(runner, BE_STEP_OUT, events, &phases->ns[BE_PHASE_COPY_OUT], error));
    return BE_OK;
}

be_status be_pipeline_profile(be_runner *runner, unsigned steps, be_phases *phases,
                              be_error *error) {
    void *events[2] = {NULL, NULL};
    const be_status status = time_steps(runner, steps, events, phases, error);
    for (unsigned i = 0; i < 2; i++)
        if (events[i])
            runner->task->rig->gpu.api->event_destroy(events[i]);
    return status;
}
