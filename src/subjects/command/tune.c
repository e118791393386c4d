#include "subjects/command/tune.h"

#include "stats/winner.h"
#include "subjects/command/regions.h"
#include "subjects/command/variables.h"

#include "base/clock.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>

/* So many combinations are all raced at every size. Of more, only those near the winner are. */
enum { MOST_BY_SIZE = 12 };

/* For the forecast: there are two to six. */
static const double usual_finalists = 3.5;

static const be_study *study_of(const be_runner *runner) {
    return be_journal_study(runner->bench->journal);
}

static size_t thread_counts(const be_program *program) {
    const int knob = be_space_find(program->space, BE_THREADS_KNOB);
    return knob < 0 ? 1 : be_knob_count(program->space, (size_t)knob);
}

/* What the sizes and the regions need, in runs at the largest size. Sizes are taken to cost in
 * proportion. */
static double runs_after_choice(const be_program *program) {
    const size_t configs = BE_MIN(be_space_count(program->space), MOST_BY_SIZE);
    double runs = program->regions ? BE_LEAST_WATCHED_ROUNDS * (double)thread_counts(program) : 0;
    for (size_t i = 0; program->every_size && i < program->sizes.count; i++)
        runs +=
            (double)configs * (double)program->sizes.values[i] / (double)be_program_size(program);
    return runs;
}

/* One run that does not count. It fills the caches, shows a command that cannot work at all, and
 * tells whether the first run has work that later ones lack. */
static be_status warm_up(be_runner *runner, be_error *error) {
    const be_program *program = runner->program;
    const int number = (int)thread_counts(program) - 1;
    be_launch launch = {
        .program = program,
        .setting = {program->space, (size_t)number, be_program_size(program)},
        .metric = runner->metric,
        .patience_ns = program->stops_laggards ? fmax(60e9, be_bench_left_ns(runner->bench)) : 0};
    be_error cause;
    const be_status status = be_launch_run(&launch, &cause);
    if (status == BE_INVALID)
        return BE_FAIL(error, BE_FAILED, "%s", cause.message);
    if (status == BE_UNAVAILABLE)
        return BE_OK; /* the search will show whether all are that slow */
    if (status != BE_OK)
        return be_run_failed(runner, BE_SEARCH_RACE, launch.setting.size, number, status, &cause,
                             error);
    runner->quickest_ns = launch.elapsed_ns;
    return be_bench_facts(
        runner->bench,
        json_pack("{s{si sf}}", "first_run", "entrant", number, "figure", launch.figure), error);
}

/* A question that a later one follows was answered before the run was resumed. */
static bool is_over(const be_runner *runner, int race) {
    const be_study *study = study_of(runner);
    return study->count && study->measurements[study->count - 1].race > race;
}

/* If every finalist fails, the next best take their places. */
static be_status confirm(be_runner *runner, int64_t deadline_ns, be_error *error) {
    runner->search = be_runner_question(runner, BE_CONFIRMING_GROUP, BE_CONFIRMING_RACE);
    runner->search.stage = BE_STAGE_CONFIRM;
    runner->search.least_processes = BE_MIN_SAMPLES;
    runner->later_runs = runs_after_choice(runner->program);
    be_status status = BE_OK;
    for (bool done = is_over(runner, BE_CONFIRMING_RACE); status == BE_OK && !done;) {
        bool finalists[BE_MOST_COMBINATIONS] = {false};
        be_mark_finalists(study_of(runner), finalists);
        runner->chosen = finalists;
        status = be_runner_search(runner, -be_since_ns(deadline_ns), error);
        runner->chosen = NULL;
        const be_measurement *winner = be_winner(study_of(runner));
        done = !winner || winner->race == BE_CONFIRMING_RACE;
    }
    return status;
}

/* Without knobs there are few combinations, and the curve through all of them is wanted. */
static be_status choose(be_runner *runner, double budget_ns, be_error *error) {
    const bool knobs = be_space_has_knobs(runner->program->space);
    const int64_t deadline_ns = be_now_ns() + (int64_t)budget_ns;
    runner->search = be_runner_question(runner, BE_SEARCH_GROUP, BE_SEARCH_RACE);
    runner->search.least_processes = knobs ? 1 : BE_MIN_SAMPLES;
    runner->later_runs =
        runs_after_choice(runner->program) +
        (knobs ? BE_MIN_SAMPLES * fmin((double)runner->search.count, usual_finalists) : 0);
    if (!is_over(runner, BE_SEARCH_RACE))
        BE_TRY(be_runner_search(runner, knobs ? budget_ns / 2 : budget_ns, error));
    return knobs ? confirm(runner, deadline_ns, error) : BE_OK;
}

/* With several thread counts, the break-even is that of the winner against itself on the fewest. If
 * that is the winner, the best of the other counts challenges it. */
static be_pair pair_by_threads(const be_runner *runner, size_t winner) {
    const json_t *space = runner->program->space;
    const size_t knob = (size_t)be_space_find(space, BE_THREADS_KNOB);
    be_pair pair = {.challenger = (int)winner,
                    .baseline = (int)be_knob_set(space, winner, knob, 0)};
    double least_ns = INFINITY;
    for (size_t i = 1; (int)winner == pair.baseline && i < be_knob_count(space, knob); i++) {
        const be_measurement *m = be_race_find(study_of(runner), BE_SEARCH_RACE,
                                               (int)be_knob_set(space, winner, knob, i));
        if (m && m->level_ns < least_ns)
            least_ns = m->level_ns, pair.challenger = m->number;
    }
    return pair;
}

static be_status race_sizes(be_runner *runner, size_t winner, be_error *error) {
    const be_program *program = runner->program;
    be_search *search = &runner->search;
    *search = be_runner_question(runner, BE_SIZES_GROUP, BE_FIRST_SIZE_RACE);
    search->sizes = program->sizes;
    search->every_size = program->every_size;
    runner->later_runs = 0;
    bool chosen[BE_MOST_COMBINATIONS];
    for (size_t i = 0; i < search->count; i++)
        chosen[i] =
            search->count <= MOST_BY_SIZE || be_space_distance(program->space, i, winner) < 2;
    const be_pair pair =
        thread_counts(program) > 1 ? pair_by_threads(runner, winner) : (be_pair){0};
    if (be_study_group(study_of(runner), BE_SEARCH_GROUP).count < 2)
        return be_journal_note(runner->bench->journal, BE_UNAVAILABLE, "the break-even",
                               "it needs two combinations that work", error);
    search->pairs = &pair, search->pair_count = pair.challenger != pair.baseline;
    if (search->pair_count)
        BE_TRY(be_bench_facts(runner->bench,
                              json_pack("{s{si si}}", "duel", "baseline", pair.baseline,
                                        "challenger", pair.challenger),
                              error));
    runner->chosen = chosen;
    const be_status status = be_runner_search(
        runner, be_bench_left_ns(runner->bench) * (program->regions ? 0.75 : 1), error);
    runner->chosen = NULL, search->pairs = NULL;
    return status;
}

static be_status note_winner(be_runner *runner, size_t winner, be_error *error) {
    const be_program *program = runner->program;
    char *line =
        be_shell_line(program, &(be_setting){program->space, winner, be_program_size(program)});
    json_t *facts = line ? json_pack("{so}", "best_command", be_json_text(line)) : NULL;
    free(line);
    return facts ? be_bench_facts(runner->bench, facts, error) : BE_NO_MEMORY(error);
}

static be_status tune(be_runner *runner, be_error *error) {
    const be_program *program = runner->program;
    be_bench *bench = runner->bench;
    BE_TRY(be_bench_facts(
        bench,
        json_pack("{sb sO so? sb sb sb}", "allow_noise", bench->allow_noise, "knobs",
                  program->space, "metric", program->metric ? be_json_text(program->metric) : NULL,
                  "higher", program->higher, "has_input", program->input || program->input_file,
                  "prepared", program->prepare != NULL),
        error));
    if (!study_of(runner)->count)
        BE_TRY(warm_up(runner, error));
    be_bench_disturbed(bench);
    const double parts = 1 + 3 * (program->sizes.count > 0) + program->regions;
    BE_TRY(choose(runner, be_bench_left_ns(bench) / parts, error));
    if (!be_winner(study_of(runner)))
        return BE_OK;
    const size_t winner = (size_t)be_winner(study_of(runner))->number;
    BE_TRY(note_winner(runner, winner, error));
    if (program->sizes.count)
        BE_TRY(race_sizes(runner, winner, error));
    return program->regions ? be_watch_regions(runner, winner, error) : BE_OK;
}

be_status be_tune_program(be_bench *bench, const be_program *program, be_error *error) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    be_metric metric;
    if (program->metric)
        BE_TRY(be_metric_open(&metric, program->metric, error));
    const be_status status = tune(&(be_runner){.bench = bench,
                                               .program = program,
                                               .metric = program->metric ? &metric : NULL},
                                  error);
    if (program->metric)
        be_metric_close(&metric);
    return status;
}
