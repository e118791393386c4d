#include "harness/bench.h"

#include "base/clock.h"
#include "harness/timing/reference.h"

double be_bench_left_ns(const be_bench *bench) {
    const double left_ns = -be_since_ns(bench->deadline_ns);
    return BE_MAX(0, left_ns);
}

/* Large sizes have fewer rounds for the same time, so they get somewhat more of it. */
double be_bench_share_ns(const be_bench *bench, const be_list *sizes, size_t at) {
    double weights = 0;
    for (size_t i = at; i < sizes->count; i++)
        weights += pow((double)sizes->values[i] / (double)sizes->values[at], 0.15);
    return be_bench_left_ns(bench) / weights;
}

void be_bench_progress(const be_bench *bench, const char *activity) {
    if (bench->progress)
        bench->progress(bench->progress_context, activity);
}

be_status be_bench_problem(const be_bench *bench, const be_workload *workload, be_problem *problem,
                           be_error *error) {
    *problem = be_problem_of(workload, bench->seed, bench->isa);
    problem->shared = bench->replica.shared;
    for (const char *const *setting = bench->settings; setting && *setting; setting++)
        if (be_problem_takes(problem, *setting))
            BE_TRY(be_problem_set(problem, *setting, error));
    return BE_OK;
}

static int64_t real_clock(void *context) {
    (void)context;
    return be_now_ns();
}

void be_bench_foresee(const be_bench *bench, double needed_ns) {
    if (bench->overrun)
        bench->overrun(bench->progress_context, needed_ns);
}

bool be_bench_disturbed(be_bench *bench) {
    const be_machine *machine = &bench->rig->machine;
    if (!be_load_monitor_judge(&bench->monitor, machine, be_load_read(machine)))
        return false;
    const char *known = be_json_string_at(be_journal_study(bench->journal)->facts, "disturbed_by");
    /* A journal that cannot be written fails again with the samples. */
    if (!strstr(known, bench->monitor.cause))
        be_bench_facts(
            bench,
            json_pack("{ss++}", "disturbed_by", known, *known ? " and " : "", bench->monitor.cause),
            &(be_error){""});
    return true;
}

static bool disturbed(void *bench) {
    return be_bench_disturbed(bench);
}

void be_bench_time_references(be_bench *bench) {
    const double apart_ns = 50e6;
    if (be_since_ns(bench->referenced_ns) < apart_ns)
        return;
    double ns[BE_REFERENCES];
    be_time_references(ns);
    json_t *list = json_array();
    for (size_t i = 0; i < BE_REFERENCES; i++)
        json_array_append_new(list, json_integer((json_int_t)ns[i]));
    be_journal_add(bench->journal, BE_REFERENCE_TYPE, json_pack("{so}", "ns", list),
                   &(be_error){""});
    bench->referenced_ns = be_now_ns();
}

double be_bench_resample(be_bench *bench, be_timed *timed, size_t count, double budget_ns,
                         unsigned most_rounds) {
    be_bench_time_references(bench);
    const be_sampler sampler = {.context = bench,
                                .now_ns = real_clock,
                                .disturbed = disturbed,
                                .random = &bench->order,
                                .budget_ns = budget_ns,
                                .precision = bench->precision,
                                .processes = be_bench_processes(bench),
                                .process = bench->replica.first_id + bench->replica.number,
                                .most_rounds = most_rounds};
    return be_sample(&sampler, timed, count);
}

double be_bench_sample(be_bench *bench, be_timed *timed, size_t count, double budget_ns) {
    bench->races++;
    return be_bench_resample(bench, timed, count, budget_ns, 0);
}

be_status be_bench_record(be_bench *bench, const be_timed *timed, be_measurement *measurement,
                          be_error *error) {
    measurement->race = bench->races;
    measurement->samples = timed->samples;
    if (timed->status == BE_OK)
        return be_journal_samples(bench->journal, measurement, false, error);
    if (timed->status != BE_UNAVAILABLE)
        BE_TRY(be_journal_withdraw(bench->journal, measurement, error));
    return be_journal_note(bench->journal, timed->status, measurement->label, timed->error.message,
                           error);
}

be_status be_bench_compare(be_bench *bench, be_timed *timed, be_measurement *records, size_t count,
                           double budget_ns, be_error *error) {
    be_bench_sample(bench, timed, count, budget_ns);
    for (size_t i = 0; i < count; i++)
        BE_TRY(be_bench_record(bench, &timed[i], &records[i], error));
    return BE_OK;
}

be_status be_bench_skip_gpu(be_bench *bench, be_error *error) {
    return be_journal_note(bench->journal, BE_UNAVAILABLE, be_executor_gpu.name,
                           bench->rig->gpu.absence.text, error);
}

be_status be_bench_facts(be_bench *bench, json_t *facts, be_error *error) {
    return be_journal_add(bench->journal, "facts", json_pack("{so}", "facts", facts), error);
}
