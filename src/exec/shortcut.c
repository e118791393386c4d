#include "exec/shortcut.h"

#include "base/clock.h"
#include "base/median.h"
#include "pool/wait.h"

enum { WAYS = 4, TRIALS = 9 };

static const int64_t watch_ns = 1000000, trial_budget_ns = 3000000;

/* A pattern that no sum is likely to have. If one does, the call only takes longer. */
static const uint64_t unwritten = 0xfff5a5a5deadbeefU;

/* A partial that arrives in one store shows before the stream reports its end. The stream is still
 * asked if that takes long, which is also how a failed kernel comes to light. */
static be_status await(const be_task *task, const atomic_uint_least64_t *watched, be_error *error) {
    be_spin spin = {.limit_ns = watch_ns};
    while (watched && be_spin_on(&spin))
        if (atomic_load_explicit(watched, memory_order_acquire) != unwritten)
            return BE_OK;
    return be_gpu_wait(&task->rig->gpu, 1, error);
}

be_status be_shortcut_run(const be_shortcut *shortcut, be_runner *runner, be_error *error) {
    be_task *task = runner->task;
    const be_gpu *gpu = &task->rig->gpu;
    atomic_uint_least64_t *watched = NULL;
    if (task->workload->partial_is_word && task->mirror.partials && !task->output_bytes) {
        watched = (atomic_uint_least64_t *)task->mirror.partials;
        atomic_store_explicit(watched, unwritten, memory_order_relaxed);
    }
    BE_TRY(shortcut->graph ? BE_GPU(gpu, error, graph_launch, shortcut->graph, gpu->streams[0])
                           : be_pipeline_enqueue(runner, &shortcut->route, 1, error));
    BE_TRY(await(task, watched, error));
    be_merge_parts(task, &runner->split, task->mirror.partials);
    return BE_OK;
}

/* A plug-in's enqueue may do what a graph cannot record. It then simply gets no graph. */
static void capture(be_shortcut *way, const be_runner *runner) {
    const be_gpu *gpu = &runner->task->rig->gpu;
    be_error ignored;
    if (BE_GPU(gpu, &ignored, graph_begin, gpu->streams[0]) != BE_OK)
        return;
    const be_status status = be_pipeline_enqueue(runner, &way->route, 1, &ignored);
    if (BE_GPU(gpu, &ignored, graph_end, gpu->streams[0], &way->graph) == BE_OK && status != BE_OK)
        be_shortcut_close(way, runner);
    if (status != BE_OK)
        way->graph = NULL;
}

static be_status find_fastest(const be_shortcut *ways, size_t count, be_runner *runner,
                              size_t *fastest, be_error *error) {
    double times_ns[WAYS][TRIALS];
    size_t trials = 0;
    const int64_t deadline_ns = be_now_ns() + trial_budget_ns;
    for (; trials < TRIALS && (trials < 3 || be_now_ns() < deadline_ns); trials++) {
        for (size_t i = 0; i < count; i++) {
            BE_TRY(be_shortcut_run(&ways[i], runner, error));
            const int64_t start_ns = be_now_ns();
            BE_TRY(be_shortcut_run(&ways[i], runner, error));
            times_ns[i][trials] = be_since_ns(start_ns);
        }
    }
    for (size_t i = 1; i < count; i++)
        if (be_median(times_ns[i], trials).median < be_median(times_ns[*fastest], trials).median)
            *fastest = i;
    return be_gpu_wait(&runner->task->rig->gpu, 1, error);
}

be_status be_shortcut_open(be_shortcut *shortcut, be_runner *runner, be_route route,
                           be_error *error) {
    be_shortcut ways[WAYS] = {{.route = route}};
    size_t count = 1, fastest = 0;
    if (route.pinned && runner->task->rig->gpu.info.maps_pinned)
        ways[count++].route =
            (be_route){.steps = BE_STEP_KERNEL, .pinned = route.pinned, .mapped = true};
    /* The first launch loads the kernel, which must not happen inside a capture. */
    BE_TRY(be_pipeline_run(runner, &route, error));
    for (size_t i = 0, direct = count; i < direct; i++) {
        ways[count] = ways[i];
        capture(&ways[count], runner);
        count += ways[count].graph != NULL;
    }
    const be_status status = find_fastest(ways, count, runner, &fastest, error);
    for (size_t i = 0; i < count; i++)
        if (i != fastest)
            be_shortcut_close(&ways[i], runner);
    *shortcut = ways[fastest];
    shortcut->as_graph = shortcut->graph != NULL;
    if (shortcut->route.mapped)
        runner->shortcut = shortcut->graph ? "mapped memory, as a graph" : "mapped memory";
    else if (shortcut->graph)
        runner->shortcut = "as a graph";
    return status;
}

void be_shortcut_close(be_shortcut *shortcut, const be_runner *runner) {
    if (shortcut->graph)
        runner->task->rig->gpu.api->graph_destroy(shortcut->graph);
    shortcut->graph = NULL;
}

void be_shortcut_reopen(be_shortcut *shortcut, const be_runner *runner) {
    if (shortcut->as_graph && !shortcut->graph)
        capture(shortcut, runner);
}
