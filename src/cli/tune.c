#include "subjects/workload/tune.h"
#include "cli/callers.h"
#include "cli/command.h"
#include "cli/profiles.h"
#include "cli/publish.h"
#include "cli/study.h"
#include "cli/subject.h"
#include "kernels/workloads.h"
#include "report/sections/tuning.h"
#include "stats/regret.h"
#include "subjects/workload/check.h"

enum { MOST_WORKLOADS = 16 };

/* For each tuning and each check. With start-up, the overheads and drawing, one stays within 20 s
 * and 5 s. */
static const double usual_budget_ns = 16e9, quick_budget_ns = 3e9;

typedef struct tuner {
    const cli_options *options;
    cli_session session;
    cli_profile profile;
    size_t count;
    be_problem problems[MOST_WORKLOADS];
    const char *operands[MOST_WORKLOADS];
    cli_input input;
    double share; /* of the time, for each tuning and each check */
} tuner;

static const char overheads_kind[] = BE_TUNE_KIND "-overheads";
static const double overheads_share = 0.08; /* of one tuning's time */

static be_status measure_subject(const cli_options *options, const cli_subject *subject,
                                 be_bench *bench, be_error *error) {
    be_problem problem = subject->problem;
    problem.tuning = NULL;
    if (strcmp(options->order->kind.text, BE_TUNE_KIND) == 0)
        return be_tune_workload(bench, &problem, &options->selection, &options->sizes, error);
    if (!subject->problem.tuning)
        return BE_FAIL(error, BE_FAILED, "its entry in the profile has changed during the check");
    return be_check_tuning(bench, &problem, subject->problem.tuning, &options->sizes, error);
}

static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    if (options->program)
        return cli_measure_program(options, bench, error);
    return strcmp(options->order->kind.text, overheads_kind) == 0
               ? be_tune_overheads(bench, error)
               : cli_measure_subject(options, bench, measure_subject, error);
}

/* Runs a study, and saves at once the tunings that it may have made. */
static be_status study(tuner *t, cli_study what, be_error *error) {
    const double share = what.share > 0 ? what.share : overheads_share * t->share;
    what.command = t->session.command;
    what.budget_ns = cli_progress_budget_ns(&t->session.progress, share);
    BE_TRY(cli_study_run(&t->session, &what, error));
    const json_t *facts = be_journal_study(&t->session.journal)->facts;
    if (!json_object_get(facts, "tuning"))
        return BE_OK;
    json_t *tunings = json_pack("[O O*]", json_object_get(facts, "tuning"),
                                json_object_get(json_object_get(facts, "fresh"), "tuning"));
    const be_status status =
        be_profile_store(t->profile.path.text, tunings, what.kind == overheads_kind, error);
    json_decref(tunings);
    BE_TRY(status);
    be_profile_free(t->profile.loaded);
    return be_profile_load(t->profile.path.text, &t->profile.loaded, error);
}

static const be_tuning *entry_for(const tuner *t, const be_problem *problem, unsigned callers) {
    return cli_entry_for_callers(t->profile.loaded, cli_key(t->options, &t->profile, problem, NULL),
                                 callers);
}

/* A check never replaces an entry, and makes no sense under other settings than the entry's. */
static be_status admit_check(const tuner *t, const be_problem *problem, be_error *error) {
    const be_tuning *tuning = entry_for(t, problem, t->options->pattern.callers);
    const be_selection *selection = &t->options->selection;
    if (!tuning)
        return BE_OK;
    if (selection->threads.count || selection->streams.count || selection->memory)
        return BE_FAIL(error, BE_INVALID,
                       "--check goes by the configs that the profile has for %s; to use "
                       "--threads, --streams or --memory, tune it again first",
                       tuning->key.workload);
    json_t *warnings = json_array();
    const be_key wanted = cli_key(t->options, &t->profile, problem, NULL);
    cli_profile_warnings(tuning, &wanted, 0, warnings);
    const be_status status =
        json_array_size(warnings) == 0
            ? BE_OK
            : BE_FAIL(error, BE_FAILED,
                      "--check: %s. Check it as it was tuned, or tune it again first.",
                      json_string_value(json_array_get(warnings, 0)));
    json_decref(warnings);
    return status;
}

static be_status tune_one(tuner *t, size_t at, size_t count_at, be_error *error) {
    const be_problem *problem = &t->problems[at];
    const be_text name = cli_name_with_callers(t->options, problem->workload.name, count_at);
    cli_study what = {.name = name.text,
                      .callers = (unsigned)t->options->callers.values[count_at],
                      .kind = BE_TUNE_KIND,
                      .items = problem->workload.items,
                      .subject = t->operands[at],
                      .share = t->share};
    if (!t->options->check || !entry_for(t, problem, what.callers))
        BE_TRY(study(t, what, error));
    if (!t->options->check || !entry_for(t, problem, what.callers))
        return BE_OK;
    what.kind = BE_CHECK_KIND;
    return study(t, what, error);
}

static be_status tune_counts(tuner *t, size_t at, be_error *error) {
    const be_list *callers = &t->options->callers;
    for (size_t i = 0; i < BE_MAX(1, callers->count); i++)
        BE_TRY(tune_one(t, at, i, error));
    json_t *bests = json_array();
    for (size_t i = 0; callers->count > 1 && i < callers->count; i++)
        be_bests_of_tuning(entry_for(t, &t->problems[at], (unsigned)callers->values[i]), bests);
    return cli_note_callers(&t->session, &t->problems[at], bests, error);
}

/* One size counts by itself only if the pick is clearly slower there, since the best of many noisy
 * times flatters itself. */
static be_status judge_check(const char *name, const json_t *facts, double share, be_error *error) {
    const be_regret regret = be_regret_of(json_object_get(facts, "check"), "chosen_ns");
    if (regret.worst_clear > 1 + share)
        return BE_FAIL(
            error, BE_FAILED,
            "%s: at %s the pick takes %.2f× the best time, which is over --fail-above %g%%", name,
            be_format_count(regret.worst_clear_size).text, regret.worst_clear, 100 * share);
    if (regret.mean > 1 + share)
        return BE_FAIL(error, BE_FAILED,
                       "%s: the picks take %.3f× the best time on average, which is over "
                       "--fail-above %g%%",
                       name, regret.mean, 100 * share);
    return BE_OK;
}

/* A gate must not pass for want of evidence. */
static be_status judge_checks(const tuner *t, be_error *error) {
    size_t checked = 0;
    BE_EACH_STUDY(study, &t->session.journal.results) {
        if (!json_array_size(json_object_get(study->facts, "check")))
            continue;
        checked++;
        BE_TRY(judge_check(study->name, study->facts, t->options->fail_above, error));
        BE_TRY(judge_check(be_textf("%s, fresh", study->name).text,
                           json_object_get(study->facts, "fresh"), t->options->fail_above, error));
    }
    return checked == t->count * BE_MAX(1, t->options->callers.count)
               ? BE_OK
               : BE_FAIL(error, BE_FAILED, "not all was checked, so it cannot pass --fail-above");
}

static be_status tune_all(tuner *t, const char *folder, be_error *error) {
    const cli_options *options = t->options;
    be_configs configs;
    BE_TRY(be_configs_list(&t->session.rig.machine, t->problems, &options->selection, &configs,
                           error));
    if (!options->check || !t->profile.loaded || !t->profile.loaded->overheads_count)
        BE_TRY(study(t, (cli_study){.name = "overheads", .kind = overheads_kind, .items = "items"},
                     error));
    for (size_t i = 0; i < t->count; i++)
        BE_TRY(tune_counts(t, i, error));
    BE_TRY(be_journal_finish(&t->session.journal, error));
    const cli_publication how = {
        .folder = folder, .json = options->json, .profile = t->profile.path.text};
    BE_TRY(cli_publish(&t->session.journal.results, &how, error));
    return options->fail_above > 0 ? judge_checks(t, error) : BE_OK;
}

static be_status choose(tuner *t, be_error *error) {
    const cli_options *options = t->options;
    bool taken[CLI_MAX_SETTINGS] = {false};
    /* Without names, all but `empty`, which is first and has nothing to decide. */
    for (; options->operand_count ? t->count < options->operand_count
                                  : be_workloads[t->count + 1] != NULL;
         t->count++) {
        be_workload workload;
        t->operands[t->count] =
            options->operand_count ? options->operands[t->count] : be_workloads[t->count + 1]->name;
        BE_TRY(cli_find_workload(t->operands[t->count], &workload, error));
        if (options->input && options->operand_count != 1)
            return BE_FAIL(error, BE_INVALID,
                           "--input needs the name of one workload, to know what it is");
        BE_TRY(cli_load_input(options, &workload, &t->input, error));
        BE_TRY(cli_loose_problem(options, &workload, options->input ? &t->input.data : NULL, taken,
                                 &t->problems[t->count], error));
    }
    return cli_check_taken(options, taken, error);
}

static double count_studies(const tuner *t) {
    const be_list *callers = &t->options->callers;
    double count = 0;
    for (size_t at = 0; at < t->count; at++)
        for (size_t i = 0; i < BE_MAX(1, callers->count); i++)
            count += 1 + (t->options->check &&
                          !entry_for(t, &t->problems[at], (unsigned)callers->values[i]));
    return count;
}

static be_status tune_workloads(tuner *t, be_error *error) {
    const cli_options *options = t->options;
    if (options->fail_above > 0 && !options->check)
        return BE_FAIL(error, BE_INVALID, "--fail-above is for --check");
    BE_TRY(choose(t, error));
    BE_TRY(cli_profile_open(options, &t->profile, error));
    if (!*t->profile.path.text)
        return BE_FAILED;
    BE_TRY(be_profile_check_writable(t->profile.path.text, error));
    for (size_t i = 0; options->check && i < t->count; i++)
        BE_TRY(admit_check(t, &t->problems[i], error));
    /* A folder for each set of workloads, so that different ones can be tuned at once. */
    be_path folder = {"plots/local/tune"};
    for (size_t i = 0; i < options->operand_count; i++)
        folder = be_pathf("%s-%s", folder.text, be_safe_name(t->problems[i].workload.name).text);
    if (options->out)
        folder = be_pathf("%s", options->out);
    const double studies = count_studies(t),
                 budget_ns = options->budget_ns > 0
                                 ? options->budget_ns
                                 : studies * (options->quick ? quick_budget_ns : usual_budget_ns);
    t->share = 1 / studies;
    BE_TRY(cli_session_open(&t->session, options, t->input.source, folder.text, true, budget_ns,
                            error));
    t->session.progress.alike = true;

    const be_status status = tune_all(t, folder.text, error);
    cli_session_close(&t->session);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    if (options->program)
        return cli_tune_program(options, error);
    tuner t = {.options = options};
    const be_status status = tune_workloads(&t, error);
    be_profile_free(t.profile.loaded);
    cli_free_input(&t.input);
    return status;
}

const cli_command cli_tune = {
    .name = "tune",
    .operands = "[WORKLOAD...]",
    .summary = "find the best config at each size and save it; or tune any -- COMMAND",
    .bit = CLI_TUNE,
    .most_operands = MOST_WORKLOADS,
    .takes_plugins = true,
    .run = run,
    .measure = measure,
};
