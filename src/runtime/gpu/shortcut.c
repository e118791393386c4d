#include "runtime/gpu/shortcut.h"

#include "base/clock.h"
#include "runtime/pool/wait.h"

#include <math.h>

enum { CALLS_A_RECORDING = 16, DEVICE_ALIGNMENT = 256 };

static const int64_t watch_ns = 1000000;

/* No byte of it is likely in a sum. If one is there, the call only takes longer. */
static const uint64_t unwritten = 0xa5b7d3e9deadbeefU;

/* A kernel may store a word in parts, so it has arrived only when every byte of it has changed. */
static bool is_whole(uint64_t word) {
    for (uint64_t changes = word ^ unwritten, i = 0; i < sizeof word; i++, changes >>= 8)
        if ((changes & 0xff) == 0)
            return false;
    return true;
}

static bool copies_callers_memory(const be_shortcut *shortcut, const be_plan *plan) {
    return shortcut->route.host == plan->buffers && plan->storage->given;
}

void be_shortcut_open(be_shortcut *shortcut, be_plan *plan, be_route route) {
    const be_launching launching = be_launching_of(&plan->config);
    be_method *next = shortcut->methods + 1;
    shortcut->next = plan->storage->mirror.shortcuts, plan->storage->mirror.shortcuts = shortcut;
    shortcut->route = route;
    shortcut->spins = be_wait_of(&plan->config) <= BE_WAIT_SPIN;
    if (launching == BE_LAUNCH_GRAPH)
        *next++ = (be_method){.replayed = route.steps};
    /* A graph of copies crashes the driver if it outlives the page-locking of their memory, which
     * for the caller's is not ours to know. */
    if (launching == BE_LAUNCH_DEFAULT && plan->storage->workload->same_launches)
        *next++ = (be_method){.replayed = copies_callers_memory(shortcut, plan) ? BE_STEP_KERNEL
                                                                                : route.steps};
    if (launching == BE_LAUNCH_DEFAULT && route.host && plan->storage->given) {
        *next++ = (be_method){.mapped = true};
        if (plan->storage->workload->same_launches) {
            *next++ = (be_method){.mapped = true, .replayed = BE_STEP_KERNEL};
            *next++ = (be_method){.by_kernel = true, .replayed = route.steps};
        }
    }
    shortcut->trial.count = (unsigned)(next - shortcut->methods);
    /* The plain route then has only its first turn. */
    shortcut->trial.out[0] = launching == BE_LAUNCH_GRAPH;
    plan->settling = shortcut->trial.count > 1;
}

static void drop_graphs(be_shortcut *shortcut, const be_storage *storage) {
    for (be_method *method = shortcut->methods; method < shortcut->methods + BE_MOST_METHODS;
         method++) {
        if (method->graph)
            storage->rig->gpu.api->graph_destroy(method->graph);
        method->graph = NULL;
    }
}

void be_shortcuts_drop_graphs(const be_storage *storage) {
    for (be_shortcut *shortcut = storage->mirror.shortcuts; shortcut; shortcut = shortcut->next)
        drop_graphs(shortcut, storage);
}

void be_shortcut_close(be_shortcut *shortcut, const be_plan *plan) {
    drop_graphs(shortcut, plan->storage);
    if (shortcut->signal)
        plan->storage->rig->gpu.api->release_host(shortcut->signal);
    be_shortcut **link = &plan->storage->mirror.shortcuts;
    while (*link && *link != shortcut)
        link = &(*link)->next;
    if (*link)
        *link = shortcut->next;
}

static be_route route_of(const be_shortcut *shortcut, const be_method *method) {
    be_route route = shortcut->route;
    route.by_kernel = method->by_kernel;
    return method->mapped ? (be_route){.steps = BE_STEP_KERNEL, .device = shortcut->mapped} : route;
}

be_route be_shortcut_route(const be_shortcut *shortcut) {
    return route_of(shortcut, &shortcut->methods[shortcut->trial.current]);
}

/* Whether kernels may be given these as they are, and so aligned as CUDA's own allocations. */
static bool are_reachable(const be_storage *storage, void *const *buffers, uintptr_t alignment) {
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        if (storage->given >> i & 1 && storage->bytes[i] &&
            ((uintptr_t)buffers[i] % alignment || !storage->rig->gpu.api->reaches(buffers[i])))
            return false;
    return true;
}

/* Notices that the buffers are others than last time. */
static be_status follow(be_shortcut *shortcut, const be_plan *plan, be_error *error) {
    const be_storage *storage = plan->storage;
    const be_route *route = &shortcut->route;
    void *const *buffers = route->host ? route->host : route->device;
    shortcut->calls_to_record -= shortcut->calls_to_record > 0;
    if (memcmp(shortcut->buffers, buffers, sizeof shortcut->buffers) == 0)
        return BE_OK;
    if (!route->host && !are_reachable(storage, buffers, 1))
        return BE_FAIL(error, BE_INVALID, "'%s' needs buffers in the GPU's memory",
                       plan->config.executor);
    drop_graphs(shortcut, storage);
    shortcut->calls_to_record = shortcut->called ? CALLS_A_RECORDING : 0;
    shortcut->called = true;
    memcpy(shortcut->buffers, buffers, sizeof shortcut->buffers);
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        shortcut->mapped[i] = storage->given >> i & 1 ? buffers[i] : route->device[i];
    return BE_OK;
}

static be_status enqueue_steps(const be_plan *plan, be_route route, unsigned steps,
                               be_error *error) {
    route.steps &= steps;
    return route.steps ? be_pipeline_enqueue(plan, &route, be_pipeline_streams(plan), error)
                       : BE_OK;
}

static bool answer_is_one_word(const be_plan *plan) {
    return plan->storage->workload->partial_is_word && plan->gpu_partials &&
           plan->split.parts == 1 && !plan->storage->output_bytes;
}

/* An enqueue may do what a graph cannot record. It then simply gets no graph. */
static void record(be_shortcut *shortcut, be_method *method, const be_route *route,
                   const be_plan *plan) {
    const be_gpu *gpu = &plan->storage->rig->gpu;
    const unsigned steps = method->replayed, streams = be_pipeline_streams(plan);
    be_error ignored;
    const bool signals = method->by_kernel && shortcut->spins && !answer_is_one_word(plan);
    method->replayed = 0;
    if (signals && !shortcut->signal &&
        BE_GPU(gpu, &ignored, allocate_host, &shortcut->signal, sizeof unwritten) != BE_OK)
        return;
    if (BE_GPU(gpu, &ignored, graph_begin, gpu->streams[0]) != BE_OK)
        return;
    const bool whole = be_gpu_fork(gpu, streams, &ignored) == BE_OK &&
                       enqueue_steps(plan, *route, steps, &ignored) == BE_OK,
               joined = be_gpu_join(gpu, streams, &ignored) == BE_OK &&
                        (!signals || BE_GPU(gpu, &ignored, launch_signal, shortcut->signal,
                                            gpu->streams[0]) == BE_OK);
    void *graph;
    if (BE_GPU(gpu, &ignored, graph_end, gpu->streams[0], &graph) != BE_OK)
        return;
    if (whole && joined)
        method->graph = graph, method->replayed = steps;
    else
        gpu->api->graph_destroy(graph);
}

static be_status launch(const be_method *method, const be_route *route, const be_plan *plan,
                        be_error *error) {
    const be_gpu *gpu = &plan->storage->rig->gpu;
    if (!method->graph)
        return enqueue_steps(plan, *route, BE_STEP_ALL, error);
    BE_TRY(enqueue_steps(plan, *route, BE_STEP_IN & ~method->replayed, error));
    BE_TRY(BE_GPU(gpu, error, graph_launch, method->graph, gpu->streams[0]));
    return enqueue_steps(plan, *route, BE_STEP_OUT & ~method->replayed, error);
}

/* The word that the call writes last, if there is one and the caller spins. */
static void *last_word(const be_shortcut *shortcut, const be_method *method, const be_plan *plan) {
    if (shortcut->spins && answer_is_one_word(plan))
        return plan->gpu_partials;
    return method->by_kernel && method->graph ? shortcut->signal : NULL;
}

/* A word in host memory shows before the stream reports its end. The stream is still asked if that
 * takes long, which is also how a failed kernel comes to light, or if the word may be torn. */
static be_status call(const be_method *method, const be_route *route, be_plan *plan,
                      atomic_uint_least64_t *watched, be_error *error) {
    if (watched)
        atomic_store_explicit(watched, unwritten, memory_order_relaxed);
    const be_status status = launch(method, route, plan, error);
    uint64_t word = unwritten;
    for (be_spin spin = {.limit_ns = watch_ns};
         watched && status == BE_OK && word == unwritten && be_spin_on(&spin);)
        word = atomic_load_explicit(watched, memory_order_acquire);
    if (!is_whole(word))
        BE_TRY(be_pipeline_finish(plan, route, method->graph ? 1 : be_pipeline_streams(plan),
                                  status, error));
    be_merge_parts(plan, plan->gpu_partials, plan->split.parts);
    return BE_OK;
}

static const char *name_of(const be_method *method, const be_route *route) {
    if (method->by_kernel)
        return method->replayed ? "copies by kernels, as a graph" : "copies by kernels";
    if (method->mapped)
        return method->replayed ? "mapped memory, as a graph" : "mapped memory";
    return method->replayed == route->steps ? "as a graph"
           : method->replayed               ? "its kernels as a graph"
                                            : NULL;
}

static void learn(be_shortcut *shortcut, be_plan *plan, const be_method *used, double elapsed_ns) {
    be_trial *trial = &shortcut->trial;
    plan->settling =
        !be_trial_note(trial, used == &shortcut->methods[trial->current] ? elapsed_ns : INFINITY);
    if (!plan->settling)
        plan->shortcut = name_of(&shortcut->methods[trial->current], &shortcut->route);
}

be_status be_shortcut_run(be_shortcut *shortcut, be_plan *plan, be_error *error) {
    const int64_t start_ns = plan->settling ? be_now_ns() : 0;
    BE_TRY(follow(shortcut, plan, error));
    be_method *method = &shortcut->methods[shortcut->trial.current];
    /* The caller may have unlocked the very same addresses since the last call. */
    if ((method->mapped || method->by_kernel) &&
        (plan->settling || copies_callers_memory(shortcut, plan)) &&
        !are_reachable(plan->storage, shortcut->mapped, method->mapped ? DEVICE_ALIGNMENT : 1))
        method = shortcut->methods;
    const be_route route = route_of(shortcut, method);
    /* The first call is plain, and loads the kernel, which must not happen inside a recording. */
    if (method->replayed && !method->graph && !shortcut->calls_to_record)
        record(shortcut, method, &route, plan);
    BE_TRY(call(method, &route, plan, last_word(shortcut, method, plan), error));
    if (plan->settling)
        learn(shortcut, plan, method, be_since_ns(start_ns));
    return BE_OK;
}
