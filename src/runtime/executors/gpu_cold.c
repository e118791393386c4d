/* One call in a process that has never used CUDA, written as a one-shot program would write it: one
 * stream, pageable memory. The clock runs from its first CUDA call until the answer is on the host.
 * The harness provides the process. */
#include "base/clock.h"
#include "runtime/gpu/mirror.h"
#include "runtime/gpu/pipeline.h"

static be_status first_call(be_plan *plan, be_phases *phases, be_error *error) {
    int64_t mark_ns = be_now_ns();
    BE_TRY(be_gpu_start(&plan->storage->rig->gpu, 1, error));
    phases->ns[BE_PHASE_STARTUP] = be_lap_ns(&mark_ns);
    BE_TRY(be_pipeline_open(plan, 1, error));
    phases->ns[BE_PHASE_ALLOCATE] = be_lap_ns(&mark_ns);
    for (unsigned step = 0; step < BE_STEPS; step++) {
        const be_route route = be_route_of(plan, 1U << step);
        BE_TRY(be_pipeline_run(plan, &route, error));
        phases->ns[BE_PHASE_COPY_IN + step] = be_lap_ns(&mark_ns);
    }
    return BE_OK;
}

const be_executor be_executor_gpu_cold = {
    .name = "gpu-cold",
    .summary = "a new process: driver and context start-up, allocation, copies, kernel",
    .phrase = "a cold GPU",
    .colour = "#D55E00",
    .traits = BE_NEEDS_GPU,
    .admit = be_mirror_admit,
    .open = be_mirror_admit, /* all else is part of the call */
    .first_call = first_call,
};
