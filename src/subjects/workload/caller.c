#include "subjects/workload/caller.h"

#include "base/clock.h"
#include "runtime/label.h"

/* The work is behind a pointer into another file, so the compiler can neither drop nor hoist it. */
static be_status run_calls(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    be_drive_watch(&((be_caller *)self)->plan);
    for (uint64_t call = 0; call < calls; call++)
        BE_TRY(be_drive_call(&((be_caller *)self)->plan, error));
    return BE_OK;
}

/* Each call is timed alone, less what reading the clock takes just then. */
static be_status run_spaced_calls(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    be_caller *caller = self;
    for (uint64_t call = 0; call < calls; call++) {
        BE_TRY(be_call_gap(caller->pattern, &caller->plan, &caller->gap_cpu_ns, error));
        int64_t mark_ns = be_now_ns();
        const double clock_ns = be_lap_ns(&mark_ns);
        BE_TRY(be_drive_call(&caller->plan, error));
        const double call_ns = be_since_ns(mark_ns) - clock_ns;
        *elapsed_ns += BE_MAX(1, call_ns);
    }
    return BE_OK;
}

/* Every config's cycle has the same readings of the clock in it, so they cancel with serial's. */
static be_status run_cycles(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    be_caller *caller = self;
    double touch_ns = 0;
    be_drive_watch(&caller->plan);
    for (uint64_t call = 0; call < calls; call++) {
        if (caller->pattern.gap_ns > 0)
            BE_TRY(be_call_gap(caller->pattern, &caller->plan, &caller->gap_cpu_ns, error));
        int64_t mark_ns = be_now_ns();
        be_write_inputs(&caller->plan);
        touch_ns += be_lap_ns(&mark_ns);
        const double clock_ns = be_lap_ns(&mark_ns);
        BE_TRY(be_drive_call(&caller->plan, error));
        *elapsed_ns += fmax(1, be_lap_ns(&mark_ns) - clock_ns);
        be_read_outputs(&caller->plan);
        touch_ns += be_lap_ns(&mark_ns);
    }
    *elapsed_ns += touch_ns;
    /* A lone caller's sample is its last batch, and that of several is all of them. */
    double *mean_ns = &caller->touch_ns[caller->rounds];
    caller->touch_calls = (caller->pattern.callers ? caller->touch_calls : 0) + (double)calls;
    *mean_ns += (touch_ns - *mean_ns * (double)calls) / caller->touch_calls;
    return BE_OK;
}

static be_status run_in_phases(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    be_caller *caller = self;
    const bool fresh = caller->pattern.cache == BE_CACHE_FRESH;
    be_phases phases = {0};
    BE_TRY(be_call_gap(caller->pattern, &caller->plan, &caller->gap_cpu_ns, error));
    if (fresh)
        be_write_inputs(&caller->plan);
    BE_TRY(be_drive_phases(&caller->plan, &phases, error));
    if (fresh)
        be_read_outputs(&caller->plan);
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        caller->phase_ns[phase][caller->phase_samples] = phases.ns[phase];
    caller->phase_samples++;
    *elapsed_ns = be_phases_total(&phases);
    return BE_OK;
}

static be_status enter(void *self, be_error *error) {
    be_caller *caller = self;
    BE_TRY(be_drive_enter(&caller->plan, error));
    caller->touch_calls = 0;
    /* A sample is too short for a pool to learn the gap, as it has in a running program. */
    if (caller->pattern.gap_ns > 0)
        be_pool_expect(caller->plan.pool, (int64_t)caller->pattern.gap_ns);
    if (be_drive_has_foreign_threads(&caller->plan))
        be_running_threads(&caller->foreign);
    return BE_OK;
}

static void leave(void *self) {
    be_caller *caller = self;
    be_drive_leave(&caller->plan);
    caller->rounds += caller->rounds < BE_MAX_SAMPLES;
}

static int64_t cpu_ns(void *self) {
    const be_caller *caller = self;
    const be_pool *pool = be_drive_has_foreign_threads(&caller->plan) ? NULL : caller->plan.pool;
    return (pool ? be_pool_cpu_ns(pool) : be_process_cpu_ns(&caller->foreign)) - caller->gap_cpu_ns;
}

void be_caller_open(be_caller *caller, be_dataset *data, const be_config *config, be_timed *timed) {
    *timed = (be_timed){.self = caller, .enter = enter, .leave = leave};
    *caller = (be_caller){.asked = *config};
    timed->status = be_drive_open(&caller->plan, data, config, &timed->error);
    const be_config *runs = &caller->plan.config;
    if (be_executor_of(config)->pick)
        caller->picked = be_config_label(runs, BE_LABEL_SHORT);
    timed->single = be_executor_of(runs)->first_call;
    timed->cpu_ns = timed->single ? NULL : cpu_ns;
    timed->apart = be_config_has(runs, BE_TAKES_STREAMS) && !be_config_locks(runs);
}

/* A race between threads can go well once, so a cheap call is checked several times, and more
 * often still if its workload has no check of its own: that is the mark of untried code. A new
 * process needs none: it checks its own answer, every time. */
void be_caller_check(be_caller *caller, be_timed *timed, bool thorough) {
    if (timed->status != BE_OK || timed->single)
        return;
    const int effort = caller->plan.storage->workload->check ? 1 : 16;
    const int64_t start_ns = be_now_ns();
    int checks = thorough ? 4 * effort : 1;
    do
        timed->status = be_drive_verify(&caller->plan, &timed->error);
    while (timed->status == BE_OK && --checks && be_since_ns(start_ns) < 250e3 * effort);
}

void be_caller_follow(be_caller *caller, be_pattern pattern, be_timed *timed) {
    if (timed->status != BE_OK)
        return;
    /* The caller cannot touch data that lies on the device, and a new process has no earlier call.
     */
    if (pattern.cache == BE_CACHE_FRESH && !be_runs_on_host_data(caller->plan.executor))
        pattern.cache = BE_CACHE_WARM;
    if (pattern.cache == BE_CACHE_FRESH)
        timed->status = be_prepare_writes(be_dataset_of(&caller->plan), &timed->error);
    caller->pattern = pattern;
    caller->rounds = caller->phase_samples = 0;
    caller->plan.gpu_units = caller->plan.shared_units = 0;
    timed->samples = (be_samples){0};
    timed->run = timed->single                     ? run_in_phases
                 : pattern.cache == BE_CACHE_FRESH ? run_cycles
                 : be_pattern_is_loop(pattern) && !be_dataset_of(&caller->plan)->originals
                     ? run_calls
                     : run_spaced_calls;
    timed->self_timed = timed->run != run_calls;
}

/* Verdicts rest on the whole cycles. What is left is the call's cost to a program, which
 * predictions use. Noise in the writing and reading could leave nothing, so half of the call always
 * stays. */
void be_caller_deduct(const be_caller *caller, const be_caller *serial, be_timed *timed) {
    be_samples *samples = &timed->samples;
    if (timed->status != BE_OK || caller->pattern.cache != BE_CACHE_FRESH || !samples->count)
        return;
    if (!serial->rounds) {
        timed->status = BE_FAIL(&timed->error, BE_FAILED,
                                "a fresh pattern is measured against serial, which failed");
        return;
    }
    const double cycle_ns = be_median(samples->ns, samples->count).median,
                 usual_ns = be_median(serial->touch_ns, serial->rounds).median;
    for (size_t i = 0; i < samples->count; i++) {
        const double call_ns = samples->ns[i] - caller->touch_ns[i];
        samples->cycle_ns[i] = (float)samples->ns[i];
        samples->ns[i] = fmax(
            call_ns / 2, samples->ns[i] - (i < serial->rounds ? serial->touch_ns[i] : usual_ns));
    }
    samples->busy_cpus = fmax(0, samples->busy_cpus * cycle_ns - usual_ns) /
                         be_median(samples->ns, samples->count).median;
}

void be_caller_time_phases(be_caller *caller, be_timed *timed) {
    if (timed->status != BE_OK || caller->phase_samples)
        return;
    const double call_ns = be_median(timed->samples.ns, timed->samples.count).median;
    const size_t calls = (size_t)BE_MIN(31, 1 + 20e6 / (call_ns + caller->pattern.gap_ns));
    double elapsed_ns = 0;
    timed->status = enter(caller, &timed->error);
    if (timed->status == BE_OK)
        timed->status = timed->run(caller, 1, &elapsed_ns, &timed->error);
    while (timed->status == BE_OK && caller->phase_samples < calls)
        timed->status = run_in_phases(caller, 1, &elapsed_ns, &timed->error);
    leave(caller);
}

be_measurement be_caller_measurement(const be_caller *caller) {
    const be_plan *plan = &caller->plan;
    be_measurement measurement = {.size = plan->storage->job.size,
                                  .config = caller->asked,
                                  .chunk_used = caller->asked.chunk ? plan->config.chunk : 0,
                                  .picked = caller->picked.text,
                                  .placed = be_pool_pinned(plan->pool),
                                  .verified = true,
                                  .one_off = plan->one_off,
                                  .shortcut = plan->shortcut,
                                  .runtime = plan->runtime,
                                  .shared = be_config_has(&caller->asked, BE_ON_BOTH),
                                  .gpu_share = plan->gpu_units / BE_MAX(1, plan->shared_units),
                                  .input_bytes = plan->storage->input_bytes,
                                  .output_bytes = plan->storage->output_bytes,
                                  .queues = plan->config.streams ? be_gpu_queues() : 0,
                                  .gap_ns = caller->pattern.gap_ns};
    /* A profile's pick is recorded under the name that was asked for, with its own counts. */
    measurement.config.threads = plan->config.threads;
    measurement.config.streams = plan->config.streams;
    if (!plan->pool && be_dataset_of(plan)->threaded)
        measurement.config.pin = BE_PIN_NONE;
    for (unsigned phase = 0; caller->phase_samples && phase < BE_PHASES; phase++)
        measurement.phases.ns[phase] =
            be_median(caller->phase_ns[phase], caller->phase_samples).median;
    return measurement;
}
