/* The command runs plainly and watched, in turns. The plain runs give its time, and the watched one
 * of middle length says where that goes. */
#include "audit/audit.h"

#include "audit/findings.h"
#include "audit/remedies.h"
#include "audit/timeline.h"
#include "audit/trace_file.h"
#include "harness/trace/probe.h"
#include "records/audit.h"
#include "stats/regions.h"

#include <libgen.h>
#include <stdlib.h>

enum { MOST_WATCHED = 3 };

typedef struct auditor {
    be_runner runner;
    int64_t deadline_ns;
    be_probe_run runs[MOST_WATCHED + 1]; /* the last may be that on one OpenMP thread */
    size_t opened, watched;
    unsigned plain;
    double plain_ns; /* the latest */
    uint64_t outputs[MOST_WATCHED];
    bool failed;
} auditor;

static be_launch launch_of(const auditor *a) {
    return (be_launch){.setting = be_setting_of(a->runner.program, 0, 0)};
}

static be_status note(auditor *a, be_status status, const char *what, const char *why,
                      be_error *error) {
    return be_journal_note(a->runner.bench->journal, status, what, why, error);
}

/* A first run that leaves time for more only fills the caches. A program that fails is still
 * watched, since what it has done until then can be told. */
static be_status run_plainly(auditor *a, bool first, be_error *error) {
    be_runner *runner = &a->runner;
    be_launch launch = launch_of(a);
    be_bench_progress(runner->bench, "a plain run");
    const be_status outcome = be_launch_run(runner->launcher, &launch, error);
    const be_error cause = *error;
    const bool disturbed = be_bench_disturbed(runner->bench);
    if (outcome == BE_INVALID || (outcome != BE_OK && launch.elapsed_ns == 0))
        return BE_FAILED;
    a->plain_ns = launch.elapsed_ns, a->failed = outcome != BE_OK;
    if (first && !a->failed && 2 * launch.elapsed_ns < -be_since_ns(a->deadline_ns))
        return BE_OK;
    if (launch.left_processes)
        BE_TRY(be_bench_facts(runner->bench, json_pack("{sb}", "left_processes", true), error));
    BE_TRY(be_record_visit(runner, &(be_task){.race = BE_PLAIN_RACE},
                           be_measurement_of_run(runner, &launch, disturbed, a->plain++), error));
    return a->failed ? note(a, BE_FAILED, "the command", cause.message, error) : BE_OK;
}

static be_status run_watched(auditor *a, be_launch *launch, be_status *outcome, be_error *error) {
    be_probe_run *run = &a->runs[a->opened++];
    BE_TRY(be_probe_open(run, a->opened > a->watched, error));
    be_bench_progress(a->runner.bench, "a watched run");
    launch->context = run;
    *outcome = be_launch_run(a->runner.launcher, launch, error);
    be_bench_disturbed(a->runner.bench);
    be_probe_finish(run, launch->start_ns, launch->elapsed_ns);
    return BE_OK;
}

static be_status watch(auditor *a, be_error *error) {
    be_launch launch = launch_of(a);
    be_status outcome;
    launch.surround = be_probe_surround;
    a->watched++;
    BE_TRY(run_watched(a, &launch, &outcome, error));
    const be_error cause = *error;
    a->outputs[a->watched - 1] = launch.output;
    if (outcome == BE_OK || a->failed)
        return BE_OK;
    a->failed = true;
    return note(a, BE_FAILED, "the command, while it was watched", cause.message, error);
}

static be_status take_turns(auditor *a, be_error *error) {
    BE_TRY(run_plainly(a, true, error));
    if (!a->plain)
        BE_TRY(run_plainly(a, false, error));
    BE_TRY(watch(a, error));
    while (!a->failed && a->plain < BE_MIN_SAMPLES && a->plain_ns < -be_since_ns(a->deadline_ns))
        BE_TRY(a->watched < MOST_WATCHED && a->plain > 2 * a->watched
                   ? watch(a, error)
                   : run_plainly(a, false, error));
    return BE_OK;
}

static uint64_t length_of(const be_probe_run *run) {
    return run->trace.end - run->trace.begin;
}

static be_probe_run *middle_run(auditor *a) {
    for (be_probe_run *run = a->runs;; run++) {
        size_t shorter = 0;
        for (const be_probe_run *other = a->runs; other < a->runs + a->watched; other++)
            shorter += length_of(other) < length_of(run) ||
                       (length_of(other) == length_of(run) && other < run);
        if (shorter == (a->watched - 1) / 2)
            return run;
    }
}

static void surround_serially(void *run) {
    be_probe_surround(run);
    setenv("OMP_NUM_THREADS", "1", 1);
}

/* What a region would take on one thread is best learnt by running it so. A run that takes far
 * longer is stopped, and its calls until then stand for the rest. */
static be_status watch_serially(auditor *a, be_evidence *evidence, be_error *error) {
    const be_trace *trace = evidence->trace;
    double regions_ns = 0;
    BE_EACH_LINE(line, trace) {
        const be_region region =
            line->kind == BE_OPENMP ? be_region_of(trace, line) : (be_region){0};
        regions_ns +=
            region.threads > 1 && region.own_threads <= 1 ? be_lengths_ns(&region.lengths) : 0;
    }
    if (a->failed || regions_ns < BE_LITTLE_SHARE * evidence->wall_ns)
        return BE_OK;
    be_launch launch = launch_of(a);
    be_status ignored;
    launch.surround = surround_serially,
    launch.patience_ns = be_audit_patience_ns(evidence->wall_ns);
    BE_TRY(run_watched(a, &launch, &ignored, error));
    evidence->serial = &a->runs[a->watched].trace;
    return be_probe_read(&a->runs[a->watched], error);
}

static void add_warnings(const auditor *a, const be_measurement *plain, json_t *audit) {
    json_t *limits = json_object_get(audit, "limits"), *watched = json_array();
    bool differs = false;
    for (size_t i = 0; i < a->watched; i++) {
        differs |= a->outputs[i] != plain->output;
        json_array_append_new(watched,
                              json_real(be_trace_ns(&a->runs[i].trace, 0, length_of(&a->runs[i]))));
    }
    json_object_set_new(audit, "watched_ns", watched);
    if (differs && plain->samples.count == BE_MIN_SAMPLES && !plain->output_varies)
        json_array_append_new(
            limits,
            json_string(
                "it printed something else while it was watched, so it may have done other work"));
    if (getenv(BE_CUDA_INJECTION))
        json_array_append_new(
            limits,
            json_string("CUDA was not watched, since another profiler has set " BE_CUDA_INJECTION));
}

static be_status analyse(auditor *a, json_t **audit, be_error *error) {
    be_bench *bench = a->runner.bench;
    be_probe_run *run = middle_run(a);
    const be_measurement plain = *be_race_find(be_runner_study(&a->runner), BE_PLAIN_RACE, 0);
    be_evidence evidence = {.trace = &run->trace,
                            .cpus = bench->rig->machine.usable_cpus,
                            .wall_ns = plain.time.median};
    BE_TRY(be_probe_read(run, error));
    BE_TRY(watch_serially(a, &evidence, error));
    be_bench_progress(bench, "this machine's prices");
    const be_setting setting = launch_of(a).setting;
    evidence.prices = be_measure_prices(&run->trace, &setting);
    BE_TRY(be_audit_findings(&evidence, audit, error));
    add_warnings(a, &plain, *audit);
    const be_activity top = be_kind_of_cost(json_array_get(json_object_get(*audit, "costs"), 0));
    BE_TRY(be_bench_facts(
        bench, json_pack("{sO so}", "audit", *audit, "timelines", be_timelines(&run->trace, top)),
        error));
    be_path results = bench->journal->path;
    return be_write_trace_file(&run->trace,
                               be_pathf("%s/" BE_TRACE_FILE, dirname(results.text)).text, error);
}

static be_status audit_with(auditor *a, json_t **audit, be_error *error) {
    be_bench *bench = a->runner.bench;
    BE_TRY(be_bench_facts(bench, be_program_facts(bench, a->runner.program), error));
    be_bench_disturbed(bench);
    BE_TRY(take_turns(a, error));
    return analyse(a, audit, error);
}

be_status be_audit_program(be_bench *bench, const be_program *program, bool tries,
                           be_error *error) {
    be_launcher launcher;
    json_t *audit = NULL;
    auditor a = {.runner = {.bench = bench,
                            .program = program,
                            .launcher = &launcher,
                            .search.group = BE_PLAIN_GROUP},
                 .deadline_ns = be_now_ns() + (int64_t)(be_bench_left_ns(bench) / (tries ? 3 : 1))};
    be_status status = be_launcher_open(&launcher, program, error);
    if (status == BE_OK)
        status = audit_with(&a, &audit, error);
    for (size_t i = 0; i < a.opened; i++)
        be_probe_close(&a.runs[i]);
    if (status == BE_OK && tries && !a.failed)
        status = be_try_remedies(&a.runner, audit, error);
    json_decref(audit);
    be_launcher_close(&launcher);
    return status;
}
