#include "exec/runner.h"

#include "base/clock.h"
#include "exec/mirror.h"
#include "exec/verify.h"

#include <stdlib.h>

static be_status resolve(const be_task *task, be_config *config, be_error *error) {
    if (config->executor->resolve)
        BE_TRY(config->executor->resolve(task, config, error));
    if (config->executor->on_gpu)
        BE_TRY(be_mirror_admit(task, error));
    if (config->executor->admit)
        BE_TRY(config->executor->admit(task, error));
    if (config->executor->fresh && task->rig->gpu.started)
        return BE_FAIL(error, BE_UNAVAILABLE, "this process has already started CUDA");
    return BE_OK;
}

be_status be_runner_admit(const be_task *task, const be_config *config, be_error *error) {
    be_config resolved = *config;
    return resolve(task, &resolved, error);
}

be_status be_runner_open(be_runner *runner, be_task *task, const be_config *config,
                         be_error *error) {
    *runner = (be_runner){.task = task, .config = *config};
    BE_TRY(resolve(task, &runner->config, error));
    return runner->config.executor->open(runner, error);
}

void be_runner_close(be_runner *runner) {
    if (runner->state && runner->config.executor->close)
        runner->config.executor->close(runner);
    be_pool_destroy(runner->pool);
    be_split_free(&runner->split);
    free(runner->state);
    *runner = (be_runner){0};
}

be_status be_runner_enter(be_runner *runner, be_error *error) {
    if (runner->config.executor->enter)
        BE_TRY(runner->config.executor->enter(runner, error));
    if (runner->pool)
        be_pool_enter(runner->pool);
    return BE_OK;
}

void be_runner_leave(be_runner *runner) {
    if (runner->config.executor->leave)
        runner->config.executor->leave(runner);
    if (runner->pool)
        be_pool_leave(runner->pool);
}

be_status be_runner_verify(be_runner *runner, be_error *error) {
    const be_executor *executor = runner->config.executor;
    be_task *task = runner->task;
    if (executor->fresh)
        return executor->profile(runner, &(be_phases){0}, error);
    BE_TRY(be_task_poison(task, error));
    memset(task->partials, BE_POISON, BE_MAX(1, runner->split.parts) * sizeof(be_partial));
    if (executor->on_gpu)
        BE_TRY(be_mirror_poison(task, error));
    if (executor->poison)
        executor->poison(runner);
    BE_TRY(be_runner_enter(runner, error));
    be_status status = executor->run(runner, error);
    if (status == BE_OK && executor->collect)
        status = executor->collect(runner, error);
    be_runner_leave(runner);
    return status == BE_OK ? be_task_verify(task, error) : status;
}

be_status be_runner_add_pool(be_runner *runner, be_error *error) {
    static const int64_t spins_ns[BE_WAITS] = {
        [BE_WAIT_DEFAULT] = -1, [BE_WAIT_SPIN] = INT64_MAX, [BE_WAIT_SLEEP] = 0};
    const be_pool_options options = {.threads = runner->config.threads,
                                     .pin = runner->config.pin,
                                     .spin_ns = spins_ns[runner->config.wait]};
    const be_machine *machine = &runner->task->rig->machine;
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_pool_create_on(machine, &options, &runner->pool, error));
    /* The threads are of use only once each has run. */
    be_pool_for(runner->pool, 0, options.threads, 0, be_pool_nothing, NULL);
    if (options.threads > 1)
        runner->one_off.ns[BE_PHASE_CREATE] = be_since_ns(start_ns) + machine->load_ns;
    be_pool_leave(runner->pool);
    return BE_OK;
}

be_status be_runner_split(be_runner *runner, uint64_t parts, be_error *error) {
    const be_job *job = &runner->task->job;
    if (runner->config.chunk)
        parts = be_ceil_div(job->size, runner->config.chunk);
    return be_split_make(&runner->split, job, parts, error);
}
