#include "subjects/command/rounds.h"

#include "base/clock.h"
#include "search/run.h"

/* Unless a timeout was asked for, a run of the search is stopped once it is both this long and this
 * far behind. */
static const double least_patience_ns = 5e9, laggard_factor = 100;

/* A forecast rests on so many runs in random order, or on one of each combination. */
enum { RUNS_BEFORE_FORECAST = 8 };

/* Its number is in it where long values have been cut, so that no two have the same. */
static be_text label_of(const be_runner *runner, int number) {
    const be_text label = be_space_label(runner->program->space, (size_t)number);
    return strlen(label.text) < 200 ? label : be_textf("%.180s... (%d)", label.text, number);
}

static be_text subject_of(const be_runner *runner, uint64_t size, int number) {
    const be_text label = label_of(runner, number);
    return size ? be_textf("%s at %llu", label.text, (unsigned long long)size) : label;
}

static bool can_run(void *subject, int number, uint64_t size) {
    const be_runner *runner = subject;
    const json_t *notes = be_journal_study(runner->bench->journal)->notes, *note;
    if (runner->chosen && !runner->chosen[number])
        return false;
    /* As the notes hold it, which is not always byte for byte. */
    json_t *what =
        json_array_size(notes) ? be_json_text(subject_of(runner, size, number).text) : NULL;
    bool failed = false;
    BE_JSON_EACH(note, notes) {
        failed |= json_equal(json_object_get(note, "what"), what) != 0;
    }
    json_decref(what);
    return !failed;
}

/* A program may well refuse a size that the user did not name. */
be_status be_run_failed(be_runner *runner, int race, uint64_t size, int number, be_status status,
                        const be_error *cause, be_error *error) {
    be_journal *journal = runner->bench->journal;
    const be_text label = label_of(runner, number);
    for (int each = race == BE_CONFIRMING_RACE ? BE_SEARCH_RACE : race; each <= race; each++)
        BE_TRY(be_journal_withdraw(
            journal, &(be_measurement){.label = label.text, .race = each, .number = number},
            error));
    const bool named = !size || be_list_has(&runner->program->sizes, size);
    return be_journal_note(journal, named ? status : BE_UNAVAILABLE,
                           subject_of(runner, size, number).text, cause->message, error);
}

static be_status run_once(be_runner *runner, const be_task *task, int number, be_error *error) {
    be_bench *bench = runner->bench;
    const be_program *program = runner->program;
    const bool searching = task->race == BE_SEARCH_RACE;
    be_bench_progress(bench, subject_of(runner, task->size, number).text);
    be_launch launch = {.program = program,
                        .setting = {program->space, (size_t)number, task->size},
                        .metric = runner->metric,
                        .patience_ns =
                            searching && program->stops_laggards && runner->quickest_ns > 0
                                ? fmax(least_patience_ns, laggard_factor * runner->quickest_ns)
                                : 0};
    be_error cause;
    const int64_t start_ns = be_now_ns();
    const be_status status = be_launch_run(&launch, &cause);
    const bool disturbed = be_bench_disturbed(bench);
    if (status != BE_OK)
        return be_run_failed(runner, task->race, task->size, number, status, &cause, error);
    if (searching && (runner->quickest_ns == 0 || launch.elapsed_ns < runner->quickest_ns))
        runner->quickest_ns = launch.elapsed_ns;
    if (launch.left_processes &&
        !json_object_get(be_journal_study(bench->journal)->facts, "left_processes"))
        BE_TRY(be_bench_facts(bench, json_pack("{sb}", "left_processes", true), error));
    const be_text label = label_of(runner, number);
    const be_effort effort = {.own_ns = be_since_ns(start_ns)};
    const be_measurement m = {
        .label = label.text,
        .group = runner->search.group,
        .size = task->size,
        .config = be_space_config(program->space, (size_t)number),
        .race = task->race,
        .number = number,
        .stage = task->stage,
        .effort = effort,
        .first_effort = effort,
        .samples = {.count = 1,
                    .ns = {launch.figure},
                    .flagged = {disturbed},
                    .process = {(uint16_t)runner->round},
                    .batch = 1,
                    .busy_cpus = runner->metric ? 0 : launch.cpu_ns / launch.elapsed_ns,
                    .stop = BE_STOP_ROUNDS,
                    .searched = true}};
    return be_journal_samples(bench->journal, &m, false, error);
}

/* The later questions are about the best few, so their runs are priced by the better half. */
static void foresee(void *subject, double required_ns) {
    const be_runner *runner = subject;
    const be_study first =
        be_study_group(be_journal_study(runner->bench->journal), BE_SEARCH_GROUP);
    double figures[BE_MOST_COMBINATIONS], total_ns = 0, count = 0;
    if (first.count < BE_MIN(RUNS_BEFORE_FORECAST, runner->search.count) && runner->round == 0) {
        if (be_since_ns(runner->bench->deadline_ns) > 0)
            be_bench_foresee(runner->bench, INFINITY);
        return;
    }
    for (size_t i = 0; i < first.count; i++)
        figures[i] = first.measurements[i].time.median;
    const double middle = first.count ? be_middle(figures, first.count) : 0;
    BE_EACH_MEASUREMENT(m, &first) {
        total_ns += m->time.median <= middle ? m->effort.own_ns : 0;
        count += m->time.median <= middle;
    }
    be_bench_foresee(runner->bench, required_ns + runner->later_runs * total_ns / fmax(1, count));
}

static be_status carry_out(void *subject, const be_task *task, be_error *error) {
    be_runner *runner = subject;
    const be_study *study = be_journal_study(runner->bench->journal);
    size_t order[BE_MOST_COMBINATIONS], runs = 0;
    be_random_order(&runner->bench->order, order, runner->search.count);
    for (const size_t *number = order; number < order + runner->search.count; number++) {
        if (!task->cases[*number] || !can_run(runner, (int)*number, task->size))
            continue;
        BE_TRY(run_once(runner, task, (int)*number, error));
        if (task->required && (++runs <= RUNS_BEFORE_FORECAST || runs % RUNS_BEFORE_FORECAST == 0))
            foresee(runner, be_search_required_ns(&runner->search, study));
    }
    return BE_OK;
}

static int64_t now_ns(void *subject) {
    (void)subject;
    return be_now_ns();
}

be_search be_runner_question(be_runner *runner, const char *group, int race) {
    static const be_candidate alike[BE_MOST_COMBINATIONS];
    return (be_search){.configs = alike,
                       .count = be_space_count(runner->program->space),
                       .sizes = {1, {be_program_size(runner->program)}},
                       .case_count = 1,
                       .best = true,
                       .group = group,
                       .first_race = race,
                       .subject = runner,
                       .can_run = can_run};
}

be_status be_runner_search(be_runner *runner, double budget_ns, be_error *error) {
    be_search_run run = {.search = &runner->search,
                         .study = be_journal_study(runner->bench->journal),
                         .first = true,
                         .deadline_ns = be_now_ns() + (int64_t)budget_ns,
                         .now_ns = now_ns,
                         .carry_out = carry_out,
                         .foresee = foresee};
    const be_study own = be_study_group(run.study, runner->search.group);
    runner->round = be_next_process(&own);
    for (bool again = true; again && runner->round < BE_MAX_PROCESS;
         runner->round++, run.first = false)
        BE_TRY(be_search_follow(&run, &again, error));
    return BE_OK;
}
