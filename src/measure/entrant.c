#include "measure/entrant.h"

#include "base/clock.h"

/* The work is behind a pointer into another file, so the compiler can neither drop nor hoist it. */
static be_status run_calls(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    be_runner *runner = &((be_entrant *)self)->runner;
    be_runner_fn *run = runner->config.executor->run;
    for (uint64_t call = 0; call < calls; call++)
        BE_TRY(run(runner, error));
    return BE_OK;
}

/* Each call is timed alone, less what reading the clock takes just then. */
static be_status run_spaced_calls(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    be_entrant *entrant = self;
    for (uint64_t call = 0; call < calls; call++) {
        BE_TRY(be_pattern_prepare(entrant->pattern, &entrant->runner, &entrant->between_ns, error));
        int64_t mark_ns = be_now_ns();
        const double clock_ns = be_lap_ns(&mark_ns);
        BE_TRY(entrant->runner.config.executor->run(&entrant->runner, error));
        const double call_ns = be_since_ns(mark_ns) - clock_ns;
        *elapsed_ns += BE_MAX(1, call_ns);
    }
    return BE_OK;
}

static be_status profile_call(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    be_entrant *entrant = self;
    be_phases phases = {0};
    if (!be_pattern_is_loop(entrant->pattern))
        BE_TRY(be_pattern_prepare(entrant->pattern, &entrant->runner, &entrant->between_ns, error));
    BE_TRY(entrant->runner.config.executor->profile(&entrant->runner, &phases, error));
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        entrant->phase_ns[phase][entrant->profiles] = phases.ns[phase];
    entrant->profiles++;
    *elapsed_ns = be_phases_total(&phases);
    return BE_OK;
}

static be_status enter(void *self, be_error *error) {
    return be_runner_enter(&((be_entrant *)self)->runner, error);
}

static void leave(void *self) {
    be_runner_leave(&((be_entrant *)self)->runner);
}

static int64_t cpu_ns(void *self) {
    const be_entrant *entrant = self;
    const be_pool *pool = entrant->runner.pool;
    return (pool ? be_pool_cpu_ns(pool) : be_clock_ns(CLOCK_PROCESS_CPUTIME_ID)) -
           entrant->between_ns;
}

/* A race between threads can go well once, so a cheap call is checked several times, and more
 * often still if its workload has no check of its own: that is the mark of untried code. */
static be_status verify(be_runner *runner, be_error *error) {
    const int effort = runner->task->workload->check ? 1 : 16;
    const int64_t start_ns = be_now_ns();
    for (int checks = 0; checks < 4 * effort && be_since_ns(start_ns) < 250e3 * effort; checks++)
        BE_TRY(be_runner_verify(runner, error));
    return BE_OK;
}

void be_entrant_open(be_entrant *entrant, be_task *task, const be_config *config,
                     be_pattern pattern, be_contender *contender) {
    *contender = (be_contender){.self = entrant, .enter = enter, .leave = leave};
    contender->status = be_runner_open(&entrant->runner, task, config, &contender->error);
    const be_config *resolved = &entrant->runner.config;
    const be_executor *executor = resolved->executor;
    entrant->asked = *config;
    entrant->picked = config->executor->resolve ? be_config_label(resolved) : (be_text){""};
    entrant->pattern = pattern;
    entrant->profiles = 0;
    contender->run = executor->fresh               ? profile_call
                     : be_pattern_is_loop(pattern) ? run_calls
                                                   : run_spaced_calls;
    contender->cpu_ns = executor->fresh ? NULL : cpu_ns;
    contender->self_timed = contender->run != run_calls;
    contender->single = executor->fresh;
    contender->apart = executor->streamed && resolved->memory != BE_MEMORY_PINNED;
    contender->aside = executor == &be_executor_gpu_resident;
    be_entrant_recheck(entrant, contender);
    entrant->runner.gpu_units = entrant->runner.shared_units = 0;
}

void be_entrant_recheck(be_entrant *entrant, be_contender *contender) {
    if (contender->status == BE_OK && !entrant->runner.config.executor->fresh)
        contender->status = verify(&entrant->runner, &contender->error);
}

static be_status profile_calls(be_entrant *entrant, size_t calls, be_error *error) {
    double elapsed_ns;
    BE_TRY(run_calls(entrant, 1, &elapsed_ns, error));
    while (entrant->profiles < calls)
        BE_TRY(profile_call(entrant, 1, &elapsed_ns, error));
    return BE_OK;
}

void be_entrant_profile(be_entrant *entrant, be_contender *contender) {
    if (contender->status != BE_OK || entrant->profiles)
        return;
    const double call_ns = be_median(contender->samples.ns, contender->samples.count).median;
    contender->status = enter(entrant, &contender->error);
    if (contender->status == BE_OK)
        contender->status = profile_calls(
            entrant, (size_t)BE_MIN(31, 1 + 20e6 / (call_ns + entrant->pattern.gap_ns)),
            &contender->error);
    leave(entrant);
}

be_measurement be_entrant_measurement(const be_entrant *entrant) {
    const be_runner *runner = &entrant->runner;
    be_measurement measurement = {.size = runner->task->job.size,
                                  .config = entrant->asked,
                                  .picked = entrant->picked.text,
                                  .pinned = runner->pool && be_pool_pinned(runner->pool),
                                  .verified = true,
                                  .one_off = runner->one_off,
                                  .shortcut = runner->shortcut,
                                  .gpu_share = runner->gpu_units / BE_MAX(1, runner->shared_units),
                                  .input_bytes = runner->task->input_bytes,
                                  .output_bytes = runner->task->output_bytes};
    /* Auto is recorded as itself, with the counts that it picked. */
    measurement.config.threads = runner->config.threads;
    measurement.config.streams = runner->config.streams;
    for (unsigned phase = 0; entrant->profiles && phase < BE_PHASES; phase++)
        measurement.phases.ns[phase] =
            be_median(entrant->phase_ns[phase], entrant->profiles).median;
    return measurement;
}
