#include "subjects/command/tune.h"

#include "base/clock.h"
#include "stats/winner.h"
#include "subjects/command/files.h"
#include "subjects/command/paste.h"
#include "subjects/command/regions.h"
#include "subjects/command/rounds.h"
#include "subjects/command/sizes.h"

#include <stdlib.h>

/* For the forecast: there are two to six. */
static const double usual_finalists = 3.5;

static size_t thread_counts(const be_program *program) {
    const int knob = be_space_find(program->space, BE_THREADS_KNOB);
    return knob < 0 ? 1 : be_knob_count(program->space, (size_t)knob);
}

/* What the sizes, the regions and the line to paste need, in visits at the largest size. Sizes are
 * taken to cost in proportion. */
static double visits_after_choice(const be_program *program) {
    const size_t configs = BE_MIN(be_space_count(program->space), BE_MOST_BY_SIZE);
    double visits =
        1 + (program->regions ? BE_LEAST_WATCHED_ROUNDS * (double)thread_counts(program) : 0);
    for (size_t i = 0; program->every_size && i < program->sizes.count; i++)
        visits +=
            (double)configs * (double)program->sizes.values[i] / (double)be_program_size(program);
    return visits;
}

/* On the most threads, which is likely to be quick. The line to paste will take about as long, and
 * that time is kept back. */
static be_status warm_up(be_runner *runner, be_error *error) {
    const uint64_t size = be_program_size(runner->program);
    const int widest = be_first_to_run(runner, (int)thread_counts(runner->program) - 1, size),
              number = widest < 0 ? be_first_to_run(runner, 0, size) : widest;
    const int64_t start_ns = be_now_ns();
    if (number >= 0)
        BE_TRY(be_warm_up(runner, number, size, error));
    runner->bench->deadline_ns -=
        (int64_t)fmin(be_since_ns(start_ns), be_bench_left_ns(runner->bench) / 4);
    return BE_OK;
}

static unsigned visits_for_interval(const be_program *program) {
    return BE_MIN_SAMPLES / be_runs_a_visit(program);
}

/* A question that a later one follows was answered before the run was resumed. */
static bool is_over(const be_runner *runner, int race) {
    const be_study *study = be_runner_study(runner);
    return study->count && study->measurements[study->count - 1].race > race;
}

/* If every finalist fails, the next best take their places. */
static be_status confirm(be_runner *runner, int64_t deadline_ns, be_error *error) {
    runner->search = be_runner_question(runner, BE_CONFIRMING_GROUP, BE_CONFIRMING_RACE);
    runner->search.stage = BE_STAGE_CONFIRM;
    runner->search.least_processes = visits_for_interval(runner->program);
    runner->later_visits = visits_after_choice(runner->program);
    be_status status = BE_OK;
    for (bool done = is_over(runner, BE_CONFIRMING_RACE); status == BE_OK && !done;) {
        bool finalists[BE_MOST_COMBINATIONS] = {false};
        be_mark_finalists(be_runner_study(runner), finalists);
        runner->chosen = finalists;
        status = be_runner_search(runner, -be_since_ns(deadline_ns), error);
        runner->chosen = NULL;
        const be_measurement *winner = be_winner(be_runner_study(runner));
        done = !winner || winner->race == BE_CONFIRMING_RACE;
    }
    return status;
}

/* Without knobs there are few combinations, and the curve through all of them is wanted. A set-up
 * is repeated only for a final that is close. */
static be_status choose(be_runner *runner, double budget_ns, be_error *error) {
    const be_program *program = runner->program;
    const bool knobs = be_space_has_knobs(program->space), set_up = program->steps[BE_SETUP];
    budget_ns = set_up ? 0 : budget_ns;
    const int64_t deadline_ns = be_now_ns() + (int64_t)budget_ns;
    runner->search = be_runner_question(runner, BE_SEARCH_GROUP, BE_SEARCH_RACE);
    runner->search.least_processes = knobs ? 1 : visits_for_interval(program);
    runner->later_visits =
        visits_after_choice(program) +
        knobs * visits_for_interval(program) * fmin((double)runner->search.count, usual_finalists);
    if (!is_over(runner, BE_SEARCH_RACE))
        BE_TRY(be_runner_search(runner, knobs ? budget_ns / 2 : budget_ns, error));
    return knobs && !(set_up && be_is_won_clearly(be_runner_study(runner)))
               ? confirm(runner, deadline_ns, error)
               : BE_OK;
}

be_status be_try_line(be_runner *runner, size_t winner, be_error *error) {
    const be_program *program = runner->program;
    const char *results = runner->bench->journal->path.text;
    const be_path copy =
        be_pathf("%.*s" BE_INPUT_COPY, (int)(strlen(results) - strlen(BE_RESULTS_FILE)), results);
    char *line = NULL;
    be_error cause;
    be_bench_progress(runner->bench, "the command to paste");
    const be_setting setting = be_setting_of(program, winner, be_program_size(program));
    be_status status = be_line_to_paste(program, &setting, copy.text, &line, &cause);
    if (status == BE_OK)
        status = be_launch_line(runner->launcher, line, &cause);
    status = status == BE_OK
                 ? be_bench_facts(runner->bench, json_pack("{ss}", "best_command", line), error)
                 : be_journal_note(runner->bench->journal, BE_FAILED, "the command to paste",
                                   cause.message, error);
    free(line);
    return status;
}

/* The sizes can disqualify a winner, so it is looked up again after them. */
static be_status tune(be_runner *runner, be_error *error) {
    const be_program *program = runner->program;
    const be_study *study = be_runner_study(runner);
    be_bench *bench = runner->bench;
    BE_TRY(be_bench_facts(bench, be_program_facts(bench, program), error));
    if (!study->count)
        BE_TRY(warm_up(runner, error));
    be_bench_disturbed(bench);
    const double parts = 1 + 3 * (program->sizes.count > 0) + program->regions;
    BE_TRY(choose(runner, be_bench_left_ns(bench) / parts, error));
    if (program->sizes.count && be_winner(study))
        BE_TRY(be_race_sizes(runner, (size_t)be_winner(study)->number, error));
    if (!be_winner(study))
        return BE_OK;
    const size_t winner = (size_t)be_winner(study)->number;
    if (program->regions)
        BE_TRY(be_watch_regions(runner, winner, error));
    return be_try_line(runner, winner, error);
}

be_status be_tune_program(be_bench *bench, const be_program *program, be_error *error) {
    be_launcher launcher;
    be_status status = be_launcher_open(&launcher, program, error);
    if (status == BE_OK)
        status =
            tune(&(be_runner){.bench = bench, .program = program, .launcher = &launcher}, error);
    be_launcher_close(&launcher);
    return status;
}

be_status be_check_resumable(const be_study *study, const be_program *program, be_error *error) {
    const json_t *space = json_object_get(study->facts, "knobs");
    if (space && !json_equal(space, program->space))
        return BE_FAIL(error, BE_FAILED, "its knobs had other values, or another order");
    return be_files_check(study, error);
}
