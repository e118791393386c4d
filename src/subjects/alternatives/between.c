#include "subjects/alternatives/between.h"

#include "base/clock.h"
#include "harness/process/orphans.h"
#include "subjects/alternatives/answers.h"
#include "subjects/alternatives/limits.h"
#include "subjects/alternatives/slices.h"
#include "subjects/alternatives/timing.h"
#include "subjects/command/files.h"
#include "subjects/command/rounds.h"

#include <stdlib.h>

/* Each slice has race numbers of its own. */
enum { RACES_A_SLICE = 1000, NEW_POINT_PROCESSES = 3 };

/* A new point's share of the time, beside that of a whole slice. */
static const double new_point_share = 0.2;

static bool can_run(void *subject, int number, uint64_t size) {
    const be_alternative_race *race = subject;
    return size < race->limits[number] && be_may_run(&race->runner, number, size);
}

static be_status run_commands(be_alternative_race *race, const be_task *task, be_error *error) {
    be_runner *runner = &race->runner;
    size_t order[BE_MOST_ALTERNATIVES] = {0};
    be_draw_order(runner, order);
    for (const size_t *at = order; at < order + runner->search.count; at++) {
        const int number = (int)*at;
        if (task->cases[number] && race->longest_ns[number] == 0 &&
            can_run(race, number, task->size))
            BE_TRY(be_warm_up(runner, number, task->size, error));
        if (!task->cases[number] || !can_run(race, number, task->size))
            continue;
        const int64_t start_ns = be_now_ns();
        BE_TRY(be_visit(runner, task, number,
                        race->program.metric ? 0 : be_patience_ns(race, number), error));
        race->longest_ns[number] = fmax(race->longest_ns[number], be_since_ns(start_ns));
    }
    return race->program.same_output ? be_check_outputs(race, task->size, error) : BE_OK;
}

static be_status run_clients(be_alternative_race *race, const be_task *task, be_error *error) {
    const be_study *study = be_runner_study(&race->runner),
                   slice = be_study_group(study, race->slice.group);
    bool known[BE_MOST_ALTERNATIVES];
    for (int number = 0; number < BE_MOST_ALTERNATIVES; number++)
        known[number] = be_measured_at(&slice, number, task->size) != NULL;
    const be_setting setting = be_setting_of(&race->program, 0, task->size);
    json_t *files = study->count ? NULL : be_files_before(&race->program, &setting);
    be_pause_with_parent();
    be_renew_clients(race);
    const be_status status = be_time_clients(race, task, error);
    BE_TRY(be_files_record(race->runner.bench, files, error));
    return status == BE_OK && race->asked->checks ? be_check_answers(race, task->size, known, error)
                                                  : status;
}

static be_status carry_out(void *subject, const be_task *task, be_error *error) {
    be_alternative_race *race = subject;
    BE_TRY(race->program.lines ? run_commands(race, task, error) : run_clients(race, task, error));
    BE_TRY(be_note_drop_outs(race, task, error));
    be_set_limits(race);
    return BE_OK;
}

static void foresee(void *subject, double required_ns) {
    const be_alternative_race *race = subject;
    /* Early on, the sizes at which an alternative will drop out are not yet known. */
    if (be_since_ns(race->runner.bench->deadline_ns) > -race->budget_ns / 2)
        be_bench_foresee(race->runner.bench, required_ns);
}

/* Every size is measured, whatever the budget, since one that an alternative lacks goes to another.
 */
static be_status race_slice(be_alternative_race *race, int index, double budget_ns,
                            be_error *error) {
    const be_alternatives *asked = race->asked;
    const be_slice *slice = &race->slice;
    be_runner *runner = &race->runner;
    const be_text place =
        be_textf("%s=%llu, %s=", slice->fixed ? asked->size_names[!slice->axis] : "",
                 (unsigned long long)slice->fixed, asked->size_names[slice->axis]);
    runner->place = slice->fixed ? place.text : NULL;
    runner->launcher->set_up.space = NULL;
    race->program = be_program_along(asked, slice);
    be_search *search = &runner->search;
    *search = be_runner_question(runner, slice->group, BE_FIRST_SIZE_RACE + RACES_A_SLICE * index);
    search->can_run = can_run;
    search->sizes = slice->sizes;
    search->every_size = true;
    search->grid_only = slice->is_new;
    search->least_processes = slice->is_new ? NEW_POINT_PROCESSES : 1;
    search->gate = asked->expect != NULL;
    be_set_limits(race);
    be_status status = be_runner_follow(
        runner, (be_search_run){.carry_out = carry_out, .foresee = foresee}, budget_ns, error);
    if (status == BE_OK)
        status = be_note_left_out(race, error);
    json_decref(race->program.space);
    runner->place = NULL;
    return status;
}

static double share_of(const be_slice *slice) {
    return slice->is_new ? new_point_share : 1;
}

/* A slice that a later one follows was finished before the run was resumed. */
static be_status race_slices(be_alternative_race *race, const json_t *slices, be_error *error) {
    const be_study *study = be_runner_study(&race->runner);
    const int first = study->count ? study->measurements[study->count - 1].race / RACES_A_SLICE : 0;
    double shares = 0;
    for (size_t i = (size_t)first; be_slice_at(slices, i, &race->slice); i++)
        shares += share_of(&race->slice);
    for (int i = first; be_slice_at(slices, (size_t)i, &race->slice); i++) {
        BE_TRY(race_slice(race, i,
                          be_bench_left_ns(race->runner.bench) * share_of(&race->slice) / shares,
                          error));
        shares -= share_of(&race->slice);
    }
    return BE_OK;
}

static be_status begin(be_alternative_race *race, json_t *slices, be_error *error) {
    const be_alternatives *asked = race->asked;
    be_bench *bench = race->runner.bench;
    json_t *facts = be_program_facts(bench, &asked->program);
    json_object_update_new(facts,
                           json_pack("{sO s[s s*] sO* sb sb}", "slices", slices, "size_names",
                                     asked->size_names[0], asked->size_names[1], "expect",
                                     asked->expect, "commands", asked->program.lines != NULL,
                                     "same_input", asked->same_input));
    BE_TRY(be_bench_facts(bench, facts, error));
    if (asked->program.lines)
        return race_slices(race, slices, error);
    /* The clients' CPU time would look like another program's until they have ended. */
    bench->monitor.ignores_neighbours = true;
    be_clients_begin();
    race->seated_ns = be_now_ns();
    const be_status status = race_slices(race, slices, error);
    be_stop_clients(race);
    be_client_stop(&race->checker);
    be_clients_end();
    return status;
}

be_status be_race_alternatives(be_bench *bench, const be_alternatives *asked, be_error *error) {
    be_alternative_race *race = calloc(1, sizeof *race);
    if (!race)
        return BE_NO_MEMORY(error);
    be_launcher launcher;
    json_t *slices = be_plan_slices(asked, bench->seed);
    race->runner = (be_runner){.bench = bench, .program = &race->program, .launcher = &launcher};
    race->asked = asked, race->program = asked->program;
    race->budget_ns = be_bench_left_ns(bench);
    be_status status = be_launcher_open(&launcher, &race->program, error);
    if (status == BE_OK)
        status = begin(race, slices, error);
    be_launcher_close(&launcher);
    json_decref(slices);
    free(race);
    return status;
}
