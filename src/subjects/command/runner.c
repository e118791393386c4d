#include "subjects/command/runner.h"

#include "base/clock.h"
#include "subjects/command/files.h"
#include "subjects/command/where.h"

/* Where laggards are stopped, the first run has nothing to be behind, and gets this long. */
static const double first_patience_ns = 60e9;

/* Where long values have been cut, it has the number. */
be_text be_combination_label(const be_runner *runner, int number) {
    const be_text label = be_space_label(runner->program->space, (size_t)number);
    return strlen(label.text) < 200 ? label : be_textf("%.180s... (%d)", label.text, number);
}

be_text be_run_subject(const be_runner *runner, uint64_t size, int number) {
    const be_text label = be_combination_label(runner, number);
    return size ? be_textf("%s at %s%llu", label.text, runner->place ? runner->place : "",
                           (unsigned long long)size)
                : label;
}

static bool is_noted(const be_runner *runner, int number, uint64_t size) {
    const json_t *notes = be_runner_study(runner)->notes, *note;
    /* As the notes hold it, which is not always byte for byte. */
    json_t *what =
        json_array_size(notes) ? be_json_text(be_run_subject(runner, size, number).text) : NULL;
    bool noted = false;
    BE_JSON_EACH(note, notes) {
        noted |= json_equal(json_object_get(note, "what"), what) != 0;
    }
    json_decref(what);
    return noted;
}

bool be_may_run(const be_runner *runner, int number, uint64_t size) {
    return be_is_allowed(runner->program, (size_t)number, size) &&
           !is_noted(runner, number, size) && !(size && is_noted(runner, number, 0));
}

int be_first_to_run(const be_runner *runner, int from, uint64_t size) {
    for (int number = from; (size_t)number < be_space_count(runner->program->space); number++)
        if (be_may_run(runner, number, size))
            return number;
    return -1;
}

static be_status withdraw(be_runner *runner, int number, int first_race, int last_race,
                          be_error *error) {
    const be_text label = be_combination_label(runner, number);
    for (int race = first_race; race <= last_race; race++)
        if (be_race_find(be_runner_study(runner), race, number))
            BE_TRY(be_journal_withdraw(
                runner->bench->journal,
                &(be_measurement){.label = label.text, .race = race, .number = number}, error));
    return BE_OK;
}

be_status be_disqualify(be_runner *runner, int number, const char *why, be_error *error) {
    int last_race = 0;
    BE_EACH_MEASUREMENT(m, be_runner_study(runner)) {
        last_race = BE_MAX(last_race, m->race);
    }
    BE_TRY(withdraw(runner, number, BE_SEARCH_RACE, last_race, error));
    return be_journal_note(runner->bench->journal, BE_UNAVAILABLE,
                           be_combination_label(runner, number).text, why, error);
}

/* A program may well refuse a size that the user did not name. */
be_status be_note_failure(be_runner *runner, int race, const be_setting *setting, be_status status,
                          const be_error *cause, be_error *error) {
    const int number = (int)setting->combination;
    BE_TRY(
        withdraw(runner, number, race == BE_CONFIRMING_RACE ? BE_SEARCH_RACE : race, race, error));
    const bool named = !setting->size || be_list_has(&runner->program->sizes, setting->size);
    return be_journal_note(runner->bench->journal, named ? status : BE_UNAVAILABLE,
                           be_run_subject(runner, setting->size, number).text, cause->message,
                           error);
}

/* 950 ms is less than 1.2 s, and the figures alone would say otherwise. */
static be_status check_scale(be_runner *runner, const be_reading *reading, be_error *error) {
    const json_t *first = json_object_get(be_runner_study(runner)->facts, "first_reading");
    if (!first)
        return be_bench_facts(runner->bench,
                              json_pack("{s{so so}}", "first_reading", "figure",
                                        be_json_text(reading->figure.text), "scale",
                                        be_json_text(reading->scale.text)),
                              error);
    if (strcmp(be_json_string_at(first, "scale"), reading->scale.text) == 0)
        return BE_OK;
    return BE_FAIL(error, BE_FAILED,
                   "--metric found '%s%s' in one run and '%s%s' in another, so its unit changes. "
                   "Have the command print one unit",
                   be_json_string_at(first, "figure"), be_json_string_at(first, "scale"),
                   reading->figure.text, reading->scale.text);
}

/* *outcome is the run's own. A figure that cannot be read may be the best, so it ends the tuning.
 */
static be_status run(be_runner *runner, be_launch *launch, be_status *outcome, be_error *error) {
    be_bench *bench = runner->bench;
    json_t *files = be_files_before(runner->program, &launch->setting);
    be_error cause = {""};
    *outcome = be_launch_run(runner->launcher, launch, &cause);
    /* A server's work would look like another program's. */
    bench->monitor.ignores_neighbours |= runner->launcher->had_servers;
    BE_TRY(be_files_record(bench, files, error));
    *error = cause;
    if (launch->unreadable)
        return BE_FAILED;
    return *outcome == BE_OK && runner->program->metric
               ? check_scale(runner, &launch->reading, error)
               : BE_OK;
}

be_status be_warm_up(be_runner *runner, int number, uint64_t size, be_error *error) {
    const be_program *program = runner->program;
    be_launch launch = {
        .setting = be_setting_of(program, (size_t)number, size),
        .patience_ns =
            program->stops_laggards ? fmax(first_patience_ns, be_bench_left_ns(runner->bench)) : 0};
    be_status outcome;
    BE_TRY(run(runner, &launch, &outcome, error));
    const be_error cause = *error;
    if (outcome == BE_INVALID)
        return BE_FAILED;
    if (outcome == BE_UNAVAILABLE)
        return BE_OK; /* the search will show whether all are that slow */
    if (outcome != BE_OK)
        return be_note_failure(runner, BE_SEARCH_RACE, &launch.setting, outcome, &cause, error);
    runner->quickest_ns = launch.elapsed_ns;
    return be_bench_facts(
        runner->bench,
        json_pack("{s{si sf}}", "first_run", "entrant", number, "figure", launch.value), error);
}

be_status be_record_visit(be_runner *runner, const be_task *task, be_measurement m,
                          be_error *error) {
    const be_text label = be_combination_label(runner, m.number);
    m.label = label.text, m.group = runner->search.group;
    m.config = be_space_config(runner->program->space, (size_t)m.number);
    m.size = task->size, m.race = task->race, m.stage = task->stage;
    m.first_effort = m.effort;
    m.samples.searched = true;
    return be_journal_samples(runner->bench->journal, &m, false, error);
}

be_measurement be_measurement_of_run(const be_runner *runner, const be_launch *launch,
                                     bool disturbed, unsigned round) {
    const be_sense sense = runner->program->sense;
    return (be_measurement){.number = (int)launch->setting.combination,
                            .effort = {launch->elapsed_ns, 0},
                            .output = launch->output,
                            .samples = {.count = 1,
                                        .sense = sense,
                                        .ns = {be_cost_of(sense, launch->value)},
                                        .flagged = {disturbed},
                                        .process = {(uint16_t)round},
                                        .batch = 1,
                                        .busy_cpus = launch->cpu_ns / launch->elapsed_ns,
                                        .stop = BE_STOP_ROUNDS}};
}

be_status be_visit(be_runner *runner, const be_task *task, int number, double patience_ns,
                   be_error *error) {
    const be_program *program = runner->program;
    const bool searching = task->race == BE_SEARCH_RACE;
    const int64_t start_ns = be_now_ns();
    be_bench_progress(runner->bench, be_run_subject(runner, task->size, number).text);
    for (unsigned i = 0; i < be_runs_a_visit(program); i++) {
        be_launch launch = {.setting = be_setting_of(program, (size_t)number, task->size),
                            .patience_ns = patience_ns};
        be_status outcome;
        BE_TRY(run(runner, &launch, &outcome, error));
        const be_error cause = *error;
        const bool disturbed = be_bench_disturbed(runner->bench);
        be_bench_time_references(runner->bench);
        if (outcome != BE_OK)
            return be_note_failure(runner, task->race, &launch.setting, outcome, &cause, error);
        if (searching && (runner->quickest_ns == 0 || launch.elapsed_ns < runner->quickest_ns))
            runner->quickest_ns = launch.elapsed_ns;
        if (launch.left_processes &&
            !json_object_get(be_runner_study(runner)->facts, "left_processes"))
            BE_TRY(be_bench_facts(runner->bench, json_pack("{sb}", "left_processes", true), error));
        be_measurement m = be_measurement_of_run(runner, &launch, disturbed, runner->round + i);
        /* The search asks for whole visits, and prices them by the latest effort. */
        m.effort.own_ns = be_since_ns(start_ns);
        BE_TRY(be_record_visit(runner, task, m, error));
    }
    return BE_OK;
}

void be_draw_order(be_runner *runner, size_t *order) {
    be_random_order(&runner->bench->order, order, runner->search.count);
    for (size_t i = 0; runner->program->steps[BE_SETUP] && i < runner->search.count; i++)
        if (order[i] == runner->launcher->set_up.combination)
            order[i] = order[0], order[0] = runner->launcher->set_up.combination;
}

json_t *be_program_facts(const be_bench *bench, const be_program *program) {
    return json_pack("{sb sO so? sb sb sb}", BE_ALLOW_NOISE, bench->allow_noise, "knobs",
                     program->space, "metric",
                     program->metric ? be_json_text(program->metric) : NULL, "higher",
                     program->sense == BE_HIGHER, "prepared",
                     program->steps[BE_PREPARE] || program->steps[BE_CLEANUP], "set_up",
                     program->steps[BE_SETUP] != NULL);
}
