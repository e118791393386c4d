#include "base/clock.h"
#include "exec/runner.h"
#include "exec/stamps.h"

#include <stdlib.h>

/* A pool's order has room for one pointer. Keeping one of these for each pass, unchanged between
 * calls, spares every worker a cache miss on it. */
typedef struct pass_order {
    const be_task *task;
    be_split split;
    unsigned pass;
    be_stamps *stamps; /* only in a profile */
} pass_order;

static void run_parts(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const pass_order *order = context;
    for (uint64_t part = begin; part < end; part++)
        be_run_part(order->task, &order->split, order->pass, (unsigned)part);
}

static void stamp_parts(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    be_stamps *stamps = &((const pass_order *)context)->stamps[worker];
    if (!stamps->began_ns)
        stamps->began_ns = be_now_ns();
    run_parts(context, begin, end, worker);
    stamps->ended_ns = be_now_ns();
}

/* Every thread takes part even if there is too little work for it: that is the cost under study. */
static void fork_join(const be_runner *runner, be_pool_fn *fn, pass_order *order) {
    be_pool_for(runner->pool, 0, BE_MAX(runner->config.threads, runner->split.parts),
                runner->config.chunk ? 1 : 0, fn, order);
}

static be_status pool_open(be_runner *runner, be_error *error) {
    BE_TRY(be_runner_split(runner, runner->config.threads, error));
    const unsigned passes = runner->task->workload->passes;
    pass_order *orders = runner->state = calloc(passes, sizeof *orders);
    if (!orders)
        return BE_NO_MEMORY(error);
    for (unsigned pass = 0; pass < passes; pass++)
        orders[pass] = (pass_order){.task = runner->task, .split = runner->split, .pass = pass};
    return be_runner_add_pool(runner, error);
}

static be_status pool_run(be_runner *runner, be_error *error) {
    (void)error;
    pass_order *orders = runner->state;
    for (unsigned pass = 0; pass < runner->task->workload->passes; pass++)
        fork_join(runner, run_parts, &orders[pass]);
    be_merge_parts(runner->task, &runner->split, runner->task->partials);
    return BE_OK;
}

static be_status pool_profile(be_runner *runner, be_phases *phases, be_error *error) {
    (void)error;
    const unsigned threads = runner->config.threads;
    be_stamps stamps[threads];
    for (unsigned pass = 0; pass < runner->task->workload->passes; pass++) {
        memset(stamps, 0, sizeof stamps);
        pass_order order = {
            .task = runner->task, .split = runner->split, .pass = pass, .stamps = stamps};
        const int64_t start_ns = be_now_ns();
        fork_join(runner, stamp_parts, &order);
        be_add_thread_phases(phases, stamps, threads, start_ns, be_now_ns());
    }
    return BE_OK;
}

const be_executor be_executor_pool = {
    .name = "pool",
    .summary = "one fork and join on a persistent, pinned pool; the caller is worker 0",
    .phrase = "a pool of #",
    .colour = "#0072B2",
    .threaded = true,
    .pins = true,
    .open = pool_open,
    .run = pool_run,
    .profile = pool_profile,
};
