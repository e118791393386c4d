#include "runtime/gpu/pipeline.h"

#include "base/clock.h"
#include "runtime/gpu/mirror.h"

/* The first copy in and the last copy out overlap nothing, so parts should be many. But each costs
 * three CUDA calls, and below a few MiB the bus idles between copies. */
static uint64_t parts_for(const be_storage *storage, unsigned streams) {
    const uint64_t least_bytes = 3 << 20, most_parts = 32;
    if (streams == 1)
        return 1;
    /* With copies in one direction at a time, there is only the kernel to hide. */
    const bool two_way = storage->output_bytes && storage->workload->passes == 1;
    return BE_MAX(streams, BE_MIN(storage->copied_bytes / least_bytes, two_way ? most_parts : 8));
}

be_status be_pipeline_open(be_plan *plan, uint64_t parts, be_error *error) {
    be_storage *storage = plan->storage;
    const be_gpu *gpu = &storage->rig->gpu;
    BE_TRY(be_mirror_open(storage, plan->config.streams, error));
    BE_TRY(be_plan_split(plan, parts ? parts : parts_for(storage, plan->config.streams), false,
                         error));
    const int64_t start_ns = be_now_ns();
    if (storage->workload->merge)
        BE_TRY(BE_GPU(gpu, error, allocate_host, (void **)&plan->gpu_partials,
                      BE_MAX(1, plan->split.parts) * plan->partial_stride));
    plan->one_off.ns[BE_PHASE_STARTUP] = gpu->startup_ns;
    plan->one_off.ns[BE_PHASE_TEARDOWN] = gpu->teardown_ns;
    plan->one_off.ns[BE_PHASE_ALLOCATE] = storage->mirror.allocate_ns + be_since_ns(start_ns);
    return BE_OK;
}

/* A range's bytes of the buffers that go this way, or else the entangled ones whole. */
static be_status copy(const be_storage *storage, const be_route *route, unsigned step,
                      const be_range *range, void *stream, be_error *error) {
    const be_gpu *gpu = &storage->rig->gpu;
    const bool in = step == BE_STEP_IN;
    for (unsigned i = 0; route->steps & step && i < BE_MAX_BUFFERS; i++) {
        if (!(in ? be_role_reads : be_role_writes)(storage->job.layout[i].role) ||
            (storage->entangled >> i & 1) != !range || !storage->bytes[i])
            continue;
        be_span span = {0, storage->bytes[i]};
        if (range)
            BE_TRY(be_storage_span(storage, i, range->begin, range->end, &span, error));
        const size_t bytes = span.end - span.begin;
        char *host = (char *)route->host[i] + span.begin;
        char *device = (char *)route->device[i] + span.begin;
        if (route->stage)
            BE_TRY(in ? be_stage_in(route->stage, device, host, bytes, stream, error)
                      : be_stage_out(route->stage, host, device, bytes, stream, error));
        else if (route->by_kernel)
            BE_TRY(BE_GPU(gpu, error, launch_copy, in ? device : host, in ? host : device, bytes,
                          stream));
        else
            BE_TRY(in ? BE_GPU(gpu, error, copy_in, device, host, bytes, stream)
                      : BE_GPU(gpu, error, copy_out, host, device, bytes, stream));
    }
    return BE_OK;
}

be_status be_pipeline_send(const be_plan *plan, const be_route *route, unsigned pass,
                           be_batch batch, be_error *error) {
    const be_storage *storage = plan->storage;
    const be_gpu *gpu = &storage->rig->gpu;
    const be_range range = {
        .job = &storage->job,
        .buffers = route->device,
        .begin = plan->split.bounds[batch.first],
        .end = plan->split.bounds[batch.end],
        .pass = pass,
        .partial =
            plan->gpu_partials ? plan->gpu_partials + batch.first * plan->partial_stride : NULL,
        .stream = gpu->streams[batch.stream],
        .workspace = storage->mirror.workspaces + (size_t)batch.stream * BE_WORKSPACE_BYTES,
        .worker = batch.stream};
    if (pass == 0)
        BE_TRY(copy(storage, route, BE_STEP_IN, &range, range.stream, error));
    if (route->steps & BE_STEP_KERNEL)
        BE_TRY(be_gpu_check(gpu, storage->workload->enqueue(&range), "launch", error));
    return pass + 1 == storage->workload->passes
               ? copy(storage, route, BE_STEP_OUT, &range, range.stream, error)
               : BE_OK;
}

be_status be_pipeline_enqueue(const be_plan *plan, const be_route *route, unsigned streams,
                              be_error *error) {
    const be_storage *storage = plan->storage;
    const be_gpu *gpu = &storage->rig->gpu;
    const bool entangled = storage->entangled;
    if (entangled)
        BE_TRY(copy(storage, route, BE_STEP_IN, NULL, gpu->streams[0], error));
    for (unsigned pass = 0; pass < storage->workload->passes; pass++) {
        if (pass > 0 || entangled)
            BE_TRY(be_gpu_barrier(gpu, streams, error));
        for (unsigned part = 0; part < plan->split.parts; part++)
            BE_TRY(be_pipeline_send(plan, route, pass, (be_batch){part, part + 1, part % streams},
                                    error));
    }
    if (entangled) {
        BE_TRY(be_gpu_barrier(gpu, streams, error));
        BE_TRY(copy(storage, route, BE_STEP_OUT, NULL, gpu->streams[0], error));
    }
    return route->stage ? be_stage_drain(route->stage, error) : BE_OK;
}

be_status be_pipeline_finish(const be_plan *plan, const be_route *route, unsigned streams,
                             be_status status, be_error *error) {
    be_error later;
    const be_status waited =
        be_gpu_await(&plan->storage->rig->gpu, streams, be_wait_of(&plan->config),
                     status == BE_OK ? error : &later);
    if (route->stage)
        be_stage_reset(route->stage);
    return status == BE_OK ? waited : status;
}

be_status be_pipeline_run(be_plan *plan, const be_route *route, be_error *error) {
    const unsigned streams = be_pipeline_streams(plan);
    BE_TRY(be_pipeline_finish(plan, route, streams,
                              be_pipeline_enqueue(plan, route, streams, error), error));
    if (route->steps & BE_STEP_KERNEL)
        be_merge_parts(plan, plan->gpu_partials, plan->split.parts);
    return BE_OK;
}

static be_status time_steps(const be_plan *plan, be_route route, void *events[2], be_phases *phases,
                            be_error *error) {
    const be_storage *storage = plan->storage;
    const be_gpu *gpu = &storage->rig->gpu;
    const unsigned steps = route.steps & ~(storage->input_bytes ? 0U : BE_STEP_IN) &
                           ~(storage->output_bytes ? 0U : BE_STEP_OUT);
    for (unsigned i = 0; i < 2; i++)
        BE_TRY(BE_GPU(gpu, error, event_create, &events[i], BE_EVENT_TIMED));
    for (unsigned step = 0; step < BE_STEPS; step++) {
        double step_ns;
        route.steps = steps & 1U << step;
        if (!route.steps)
            continue;
        BE_TRY(BE_GPU(gpu, error, event_record, events[0], gpu->streams[0]));
        BE_TRY(be_pipeline_enqueue(plan, &route, 1, error));
        BE_TRY(BE_GPU(gpu, error, event_record, events[1], gpu->streams[0]));
        BE_TRY(BE_GPU(gpu, error, event_elapsed, events[0], events[1], &step_ns));
        phases->ns[BE_PHASE_COPY_IN + step] += step_ns;
    }
    return BE_OK;
}

be_status be_pipeline_time(be_plan *plan, be_route route, be_phases *phases, be_error *error) {
    void *events[2] = {NULL, NULL};
    const be_status status =
        be_pipeline_finish(plan, &route, 1, time_steps(plan, route, events, phases, error), error);
    for (unsigned i = 0; i < 2; i++)
        if (events[i])
            plan->storage->rig->gpu.api->event_destroy(events[i]);
    return status;
}
