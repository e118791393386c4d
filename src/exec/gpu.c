#include "exec/runner.h"
#include "exec/shortcut.h"

#include <stdlib.h>

/* Up to here a call's time is mostly that of its CUDA calls. Such a task fits in a stage. */
static const uint64_t small_bytes = 1 << 20;

typedef struct gpu_state {
    be_route route;
    be_stage stage;
    be_shortcut shortcut;
    bool small;
} gpu_state;

/* A small pageable task goes to the stage and back whole, and takes its shortcut from there. */
static void bounce(const be_runner *runner, be_role role) {
    const gpu_state *state = runner->state;
    const be_task *task = runner->task;
    for (unsigned i = 0; state->route.stage && i < BE_MAX_BUFFERS; i++) {
        if (task->job.layout[i].role != role)
            continue;
        char *own = task->job.buffers[i], *staged = state->stage.memory + task->offsets[i];
        be_stage_move(&state->stage, role == BE_INPUT ? staged : own,
                      role == BE_INPUT ? own : staged, task->bytes[i]);
    }
}

static be_status add_stage(be_runner *runner, gpu_state *state, be_error *error) {
    BE_TRY(be_runner_add_pool(runner, error));
    BE_TRY(be_stage_open(&state->stage, runner->task, runner->pool, error));
    runner->one_off.ns[BE_PHASE_PIN] = runner->task->mirror.staging_ns;
    state->route.stage = &state->stage;
    return BE_OK;
}

static be_status gpu_open(be_runner *runner, be_error *error) {
    const be_config *config = &runner->config;
    be_task *task = runner->task;
    gpu_state *state = runner->state = calloc(1, sizeof *state);
    if (!state)
        return BE_NO_MEMORY(error);
    state->route.steps = BE_STEP_ALL;
    BE_TRY(be_pipeline_open(runner, 0, error));
    if (config->memory == BE_MEMORY_PAGEABLE)
        BE_TRY(add_stage(runner, state, error));
    state->small = runner->split.parts == 1 && task->copied_bytes <= small_bytes &&
                   config->memory != BE_MEMORY_PLAIN;
    if (!state->small)
        return BE_OK;
    BE_TRY(be_pipeline_enter(runner, error));
    bounce(runner, BE_INPUT);
    const be_route route = {.steps = BE_STEP_ALL,
                            .pinned = state->route.stage ? state->stage.memory : task->memory};
    const be_status status = be_shortcut_open(&state->shortcut, runner, route, error);
    be_runner_leave(runner);
    return status;
}

static be_status gpu_enter(be_runner *runner, be_error *error) {
    BE_TRY(be_pipeline_enter(runner, error));
    be_shortcut_reopen(&((gpu_state *)runner->state)->shortcut, runner);
    return BE_OK;
}

static void gpu_leave(be_runner *runner) {
    be_shortcut_close(&((gpu_state *)runner->state)->shortcut, runner);
}

static be_status gpu_run(be_runner *runner, be_error *error) {
    const gpu_state *state = runner->state;
    if (!state->small)
        return be_pipeline_run(runner, &state->route, error);
    bounce(runner, BE_INPUT);
    BE_TRY(be_shortcut_run(&state->shortcut, runner, error));
    bounce(runner, BE_OUTPUT);
    return BE_OK;
}

static void gpu_poison(be_runner *runner) {
    const gpu_state *state = runner->state;
    if (state->small && state->route.stage)
        memset(state->stage.memory, BE_POISON, runner->task->copied_bytes);
}

static be_status gpu_profile(be_runner *runner, be_phases *phases, be_error *error) {
    const gpu_state *state = runner->state;
    return be_pipeline_profile(runner, state->small ? state->shortcut.route : state->route, phases,
                               error);
}

static void gpu_close(be_runner *runner) {
    gpu_state *state = runner->state;
    be_shortcut_close(&state->shortcut, runner);
    be_stage_close(&state->stage);
}

const be_executor be_executor_gpu = {
    .name = "gpu",
    .summary = "host memory to host memory, in chunks over CUDA streams",
    .phrase = "the GPU on # streams",
    .colour = "#009E73",
    .streamed = true,
    .stages = true,
    .on_gpu = true,
    .open = gpu_open,
    .enter = gpu_enter,
    .run = gpu_run,
    .leave = gpu_leave,
    .poison = gpu_poison,
    .profile = gpu_profile,
    .close = gpu_close,
};
