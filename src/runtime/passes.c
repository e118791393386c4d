#include "runtime/passes.h"

#include "base/clock.h"
#include "runtime/hand_over.h"
#include "runtime/stamps.h"

#include <stdlib.h>

/* A fork_join has room for one pointer. Keeping one of these for each pass, unchanged between
 * calls, spares every worker a cache miss on it. */
typedef struct pass_context {
    const be_plan *plan;
    unsigned pass;
    be_stamps *stamps; /* only when phases are timed */
} pass_context;

static void run_parts(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    const pass_context *self = context;
    be_taken_over(&self->plan);
    be_run_parts(self->plan, self->pass, begin, end, worker);
    be_handing_over(&self->pass);
}

static void stamp_parts(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    be_stamps *stamps = &((const pass_context *)context)->stamps[worker];
    if (!stamps->began_ns)
        stamps->began_ns = be_now_ns();
    run_parts(context, begin, end, worker);
    stamps->ended_ns = be_now_ns();
}

be_status be_passes_open(be_plan *plan, bool finely, be_error *error) {
    const unsigned passes = plan->storage->workload->passes;
    pass_context *contexts = plan->state = calloc(passes, sizeof *contexts);
    if (!contexts)
        return BE_NO_MEMORY(error);
    for (unsigned pass = 0; pass < passes; pass++)
        contexts[pass] = (pass_context){.plan = plan, .pass = pass};
    return be_plan_split(plan, plan->config.threads, finely, error);
}

be_status be_passes_run(be_plan *plan, be_error *error) {
    (void)error;
    pass_context *contexts = plan->state;
    for (unsigned pass = 0; pass < plan->storage->workload->passes; pass++) {
        be_handing_over(&contexts[pass].plan);
        plan->executor->fork_join(plan, pass, run_parts, &contexts[pass]);
        be_taken_over(&contexts[pass].pass);
    }
    be_merge_parts(plan, plan->partials, plan->split.parts);
    return BE_OK;
}

be_status be_passes_time(be_plan *plan, be_phases *phases, be_error *error) {
    (void)error;
    be_stamps stamps[plan->config.threads];
    for (unsigned pass = 0; pass < plan->storage->workload->passes; pass++) {
        memset(stamps, 0, sizeof stamps);
        const int64_t start_ns = be_now_ns();
        plan->executor->fork_join(plan, pass, stamp_parts, &(pass_context){plan, pass, stamps});
        be_add_thread_phases(phases, stamps, plan->config.threads, start_ns, be_now_ns());
    }
    return BE_OK;
}
