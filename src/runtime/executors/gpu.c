#include "runtime/gpu/mirror.h"
#include "runtime/gpu/shortcut.h"

#include <stdlib.h>

/* Up to here a call's time is mostly that of its CUDA calls. Such a job fits in a stage. */
static const uint64_t small_bytes = 1 << 20;

typedef struct gpu_state {
    be_route route;
    be_stage stage;
    be_shortcut shortcut;
    bool small, bounces, has_shortcut;
    void *staged[BE_MAX_BUFFERS];
} gpu_state;

/* A small pageable job goes to the stage and back whole, and takes its shortcut from there. */
static void bounce(const be_plan *plan, bool in) {
    const gpu_state *state = plan->state;
    const be_storage *storage = plan->storage;
    for (unsigned i = 0; state->bounces && i < BE_MAX_BUFFERS; i++) {
        char *own = storage->job.buffers[i], *staged = state->staged[i];
        if ((in ? be_role_reads : be_role_writes)(storage->job.layout[i].role))
            be_stage_move(&state->stage, in ? staged : own, in ? own : staged, storage->bytes[i]);
    }
}

/* The host takes part in copies from pageable memory, and a graph cannot hold that. */
static be_status gpu_admit(be_plan *plan, be_error *error) {
    if (be_launching_of(&plan->config) == BE_LAUNCH_GRAPH && !be_config_locks(&plan->config))
        return BE_FAIL(error, BE_UNAVAILABLE, "a graph can copy only from pinned memory");
    return be_mirror_admit(plan, error);
}

static be_status gpu_open(be_plan *plan, be_error *error) {
    const be_memory memory = be_memory_of(&plan->config);
    be_storage *storage = plan->storage;
    gpu_state *state = plan->state = calloc(1, sizeof *state);
    if (!state)
        return BE_NO_MEMORY(error);
    BE_TRY(be_pipeline_open(plan, 0, error));
    state->route = be_route_of(plan, BE_STEP_ALL);
    state->small =
        plan->split.parts == 1 && storage->copied_bytes <= small_bytes && memory != BE_MEMORY_PLAIN;
    if (memory == BE_MEMORY_PAGEABLE) {
        BE_TRY(be_plan_add_pool(plan, error));
        BE_TRY(be_stage_open(&state->stage, storage, plan->pool, be_wait_of(&plan->config), error));
        plan->one_off.ns[BE_PHASE_LOCK] = storage->mirror.staging_ns;
        state->bounces = state->small;
        state->route.stage = state->small ? NULL : &state->stage;
    }
    for (unsigned i = 0; state->bounces && i < BE_MAX_BUFFERS; i++)
        state->staged[i] =
            storage->given >> i & 1 ? state->stage.memory + storage->offsets[i] : NULL;
    if (state->bounces)
        state->route.host = state->staged;
    state->has_shortcut = state->small || be_launching_of(&plan->config) == BE_LAUNCH_GRAPH;
    if (state->has_shortcut)
        be_shortcut_open(&state->shortcut, plan, state->route);
    return BE_OK;
}

static be_status gpu_run(be_plan *plan, be_error *error) {
    gpu_state *state = plan->state;
    if (!state->has_shortcut)
        return be_pipeline_run(plan, &state->route, error);
    bounce(plan, true);
    BE_TRY(be_shortcut_run(&state->shortcut, plan, error));
    bounce(plan, false);
    return BE_OK;
}

static be_status gpu_time_phases(be_plan *plan, be_phases *phases, be_error *error) {
    const gpu_state *state = plan->state;
    bounce(plan, true);
    return be_pipeline_time(plan, state->small ? be_shortcut_route(&state->shortcut) : state->route,
                            phases, error);
}

static void gpu_close(be_plan *plan) {
    gpu_state *state = plan->state;
    be_shortcut_close(&state->shortcut, plan);
    be_stage_close(&state->stage);
}

const be_executor be_executor_gpu = {
    .name = "gpu",
    .summary = "host memory to host memory, in chunks over CUDA streams",
    .phrase = "the GPU on # streams",
    .colour = "#009E73",
    .traits = BE_NEEDS_GPU | BE_TAKES_STREAMS | BE_TAKES_CHUNK | BE_TAKES_WAIT | BE_TAKES_LAUNCH,
    .streams = {1, BE_DEFAULT_STREAMS},
    .tunes = BE_TAKES_CHUNK | BE_TAKES_WAIT | BE_TAKES_LAUNCH,
    .pageable = BE_MEMORY_PAGEABLE,
    .admit = gpu_admit,
    .open = gpu_open,
    .run = gpu_run,
    .time_phases = gpu_time_phases,
    .close = gpu_close,
};
