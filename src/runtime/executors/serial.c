#include "base/clock.h"
#include "runtime/plan.h"

#include <stdlib.h>

/* A call of one range, made ready beforehand. In a short call, following the pointers to all this
 * would take as long as the work. */
typedef struct ready {
    be_range range;
    void (*compute)(const be_range *range); /* NULL if a call is not that simple */
    void (*merge)(void *result, const void *partial);
} ready;

static be_status serial_open(be_plan *plan, be_error *error) {
    const be_job *job = &plan->storage->job;
    const be_workload *workload = plan->storage->workload;
    BE_TRY(be_plan_split(plan, 1, false, error));
    ready *call = plan->state = calloc(1, sizeof *call);
    if (!call)
        return BE_NO_MEMORY(error);
    if (workload->passes == 1 && plan->split.parts == 1 &&
        workload->partial_bytes == BE_PARTIAL_BYTES)
        *call = (ready){
            {.job = job, .buffers = job->buffers, .end = job->units, .partial = plan->partials},
            workload->range,
            workload->merge};
    return BE_OK;
}

__attribute__((noinline)) static be_status run_passes(const be_plan *plan) {
    for (unsigned pass = 0; pass < plan->storage->workload->passes; pass++)
        be_run_part(plan, pass, 0, 0);
    be_merge_parts(plan, plan->partials, plan->split.parts);
    return BE_OK;
}

static be_status serial_run(be_plan *plan, be_error *error) {
    (void)error;
    const ready *call = plan->state;
    void *result = plan->storage->job.result;
    if (!call->compute)
        return run_passes(plan);
    call->compute(&call->range);
    if (call->merge)
        call->merge(memset(result, 0, BE_PARTIAL_BYTES), call->range.partial);
    return BE_OK;
}

static be_status serial_time_phases(be_plan *plan, be_phases *phases, be_error *error) {
    const int64_t start_ns = be_now_ns();
    BE_TRY(serial_run(plan, error));
    phases->ns[BE_PHASE_COMPUTE] += be_since_ns(start_ns);
    return BE_OK;
}

const be_executor be_executor_serial = {
    .name = "serial",
    .summary = "the calling thread, on the same vectorised code that the threads run",
    .phrase = "serial",
    .colour = "#000000",
    .traits = BE_TAKES_PLACEMENT,
    .open = serial_open,
    .run = serial_run,
    .time_phases = serial_time_phases,
};
