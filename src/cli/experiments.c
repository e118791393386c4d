#include "base/clock.h"
#include "cli/command.h"
#include "cli/profiles.h"
#include "cli/publish.h"
#include "cli/study.h"
#include "cli/subject.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "runtime/machine/placement.h"
#include "subjects/workload/plugin.h"

enum { MOST_CHOSEN = 64 };

/* An experiment's fewest runs take about this much of the seconds that it claims. */
static const double least_share = 0.09, least_quick_share = 0.05;

typedef struct programme {
    size_t count;
    be_experiment at[MOST_CHOSEN];
    const char *operands[MOST_CHOSEN]; /* how to ask for each again */
    bool done[MOST_CHOSEN];            /* by the run that is being resumed */
    be_workload plugins[MOST_CHOSEN];
    cli_input input;
} programme;

static be_status add(programme *chosen, const char *operand, be_error *error) {
    const be_experiment *known = be_experiment_find(operand);
    if (!known && !be_is_plugin(operand))
        return BE_FAIL(error, BE_INVALID, "'%s' is not an experiment; see 'breakeven list'",
                       operand);
    be_workload *plugin = &chosen->plugins[chosen->count];
    if (!known)
        BE_TRY(be_plugin_load(operand, plugin, error));
    const be_experiment next =
        known ? *known : (be_experiment){.name = plugin->name, .seconds = 30, .workload = plugin};
    for (size_t i = 0; i < chosen->count; i++)
        if (strcmp(chosen->at[i].name, next.name) == 0)
            return BE_FAIL(error, BE_INVALID, "two of the experiments are named '%s'", next.name);
    chosen->operands[chosen->count] = operand;
    chosen->at[chosen->count++] = next;
    return BE_OK;
}

static be_status check_settings(const cli_options *options, const programme *chosen,
                                be_error *error) {
    bool taken[CLI_MAX_SETTINGS] = {false};
    be_problem problem;
    for (const be_workload *const *workload = be_workloads; *workload; workload++)
        BE_TRY(cli_loose_problem(options, *workload, NULL, taken, &problem, error));
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->at[i].workload)
            BE_TRY(cli_loose_problem(options, chosen->at[i].workload,
                                     options->input ? &chosen->input.data : NULL, taken, &problem,
                                     error));
    return cli_check_taken(options, taken, error);
}

static be_status choose(const cli_options *options, programme *chosen, be_error *error) {
    for (size_t i = 0; i < options->operand_count; i++)
        BE_TRY(add(chosen, options->operands[i], error));
    for (size_t i = 0; !options->operand_count && be_experiments[i].name; i++)
        if (!be_experiments[i].on_request)
            BE_TRY(add(chosen, be_experiments[i].name, error));
    if (options->input && (chosen->count != 1 || !chosen->at[0].workload))
        return BE_FAIL(error, BE_INVALID,
                       "--input needs the name of one workload, to know what it is");
    BE_TRY(cli_load_input(options, chosen->at[0].workload, &chosen->input, error));
    /* Without a profile, or with a damaged default one, the sweeps only lack their auto line. */
    cli_profile profile;
    const be_status status = cli_profile_open(options, &profile, error);
    be_profile_free(profile.loaded);
    if (status != BE_OK && options->profile)
        return BE_FAILED;
    return check_settings(options, chosen, error);
}

/* The seconds that the experiments claim, from this one on. */
static double seconds_from(const programme *chosen, size_t first, bool with_gpu) {
    double seconds = 0;
    for (size_t i = first; i < chosen->count; i++)
        if (!chosen->done[i] && (with_gpu || !chosen->at[i].needs_gpu))
            seconds += chosen->at[i].seconds;
    return seconds;
}

static be_path command_for(const cli_options *options, uint64_t seed, const char *operand,
                           const char *name) {
    be_path command =
        be_pathf("breakeven experiments %s%s%s", be_shell_word(operand).text,
                 options->quick ? " --quick" : "", options->no_gpu ? " --no-gpu" : "");
    if (seed != 1)
        command = be_pathf("%s --seed %llu", command.text, (unsigned long long)seed);
    if (options->selection.pin != BE_PIN_COMPACT)
        command = be_pathf("%s --pin %s", command.text, be_pin_names[options->selection.pin]);
    if (options->cache_given)
        command = be_pathf("%s --cache %s", command.text, be_cache_names[options->pattern.cache]);
    if (options->isa_given)
        command = be_pathf("%s --isa %s", command.text, be_isa_names[options->isa]);
    if (options->device)
        command = be_pathf("%s --device %u", command.text, (unsigned)options->device);
    for (size_t i = 0; i < options->setting_count; i++)
        command = be_pathf("%s --param %s", command.text, be_shell_word(options->settings[i]).text);
    if (options->input)
        command = be_pathf("%s --input %s", command.text, be_shell_word(options->input).text);
    if (options->column)
        command = be_pathf("%s --column %s", command.text, be_shell_word(options->column).text);
    /* Into a folder of its own, so that it does not replace the report that names it. */
    return be_pathf("%s --out plots/local/%s", command.text, be_safe_name(name).text);
}

static be_status measure_subject(const cli_options *options, const cli_subject *subject,
                                 be_bench *bench, be_error *error) {
    (void)options;
    return be_measure_sweep(&subject->problem, bench, error);
}

static bool is_classic(const cli_options *options, const be_experiment *experiment) {
    if (!experiment || !experiment->classic || options->input)
        return false;
    const be_problem problem = be_problem_of(experiment->workload, 0, BE_ISA_PORTABLE);
    for (size_t i = 0; i < options->setting_count; i++)
        if (be_problem_takes(&problem, options->settings[i]))
            return false;
    return true;
}

/* The pattern is for the sweeps. Every other experiment states its own. */
static be_status measure(const cli_options *options, be_bench *bench, be_error *error) {
    const be_experiment *experiment = be_experiment_find(options->order->subject.text);
    cli_options own = *options;
    if (is_classic(options, experiment))
        own.settings[0] = experiment->classic, own.setting_count = 1;
    if (!experiment || experiment->workload)
        return cli_measure_subject(&own, bench, measure_subject, error);
    if (experiment->needs_gpu && !bench->rig->gpu.api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", bench->rig->gpu.absence.text);
    bench->pattern = (be_pattern){0};
    bench->also_fresh = false;
    return experiment->measure(bench, error);
}

/* However short its budget, an experiment on the GPU takes about three start-ups of CUDA. */
static double least_gpu_ns(const programme *chosen, size_t first, const be_gpu *gpu) {
    double ns = 0;
    for (size_t i = first; gpu->api && i < chosen->count; i++)
        ns += chosen->done[i] || chosen->at[i].cpu_only ? 0 : 3 * gpu->process_ns;
    return ns;
}

/* Each gets its share of the time that is left, so an overrun is made up for by those after it. */
static be_status run_chosen(cli_session *session, const cli_options *options,
                            const programme *chosen, be_error *error) {
    const bool gpu = session->rig.gpu.api != NULL;

    for (size_t at = 0; at < chosen->count; at++) {
        const be_experiment *experiment = &chosen->at[at];
        const double seconds = gpu || !experiment->needs_gpu ? experiment->seconds : 0;
        const be_path command =
            command_for(options, session->seed, chosen->operands[at], experiment->name);
        const char *items = experiment->workload && !is_classic(options, experiment)
                                ? experiment->workload->items
                                : experiment->items;
        const cli_study study = {.name = experiment->name,
                                 .kind = experiment->workload ? BE_SWEEP_KIND : experiment->name,
                                 .command = command.text,
                                 .items = items ? items : "items",
                                 .share = seconds / BE_MAX(1, seconds_from(chosen, 0, gpu)),
                                 .budget_ns = -be_since_ns(session->progress.deadline_ns) *
                                              seconds / BE_MAX(1, seconds_from(chosen, at, gpu)),
                                 .subject = chosen->operands[at],
                                 .once = experiment->once,
                                 .cpu_only = experiment->cpu_only};
        session->progress.least_left_ns = least_gpu_ns(chosen, at, &session->rig.gpu);
        BE_TRY(cli_study_run(session, &study, error));
    }
    return be_journal_finish(&session->journal, error);
}

static be_status run_programme(const cli_options *options, programme *chosen, be_error *error) {
    BE_TRY(choose(options, chosen, error));
    const double seconds = BE_MIN(seconds_from(chosen, 0, true), BE_SUITE_SECONDS);
    const double usual_ns =
        1e9 * seconds * (options->quick ? (double)BE_QUICK_SECONDS / BE_SUITE_SECONDS : 1);
    const cli_publication how = {.folder = options->out ? options->out : "plots/local",
                                 .json = options->json,
                                 .in_full = options->operand_count > 0};
    cli_session session;
    BE_TRY(cli_session_open(&session, options, chosen->input.source, how.folder, true,
                            options->budget_ns > 0 ? options->budget_ns : usual_ns, error));
    const double claimed = seconds_from(chosen, 0, true);
    for (size_t i = 0; i < chosen->count; i++)
        chosen->done[i] = cli_study_is_done(&session, chosen->at[i].name);
    session.progress.deadline_ns += (int64_t)(be_since_ns(session.progress.deadline_ns) *
                                              (1 - seconds_from(chosen, 0, true) / claimed));
    /* A quick run is meant to be the fewest runs, however long those take. */
    session.progress.no_forecast = options->quick && options->budget_ns == 0;
    if (options->budget_ns > 0)
        cli_progress_foresee(&session.progress,
                             least_gpu_ns(chosen, 0, &session.rig.gpu) +
                                 (options->quick ? least_quick_share : least_share) * 1e9 *
                                     seconds_from(chosen, 0, false));
    be_status status = run_chosen(&session, options, chosen, error);
    if (status == BE_OK)
        status = cli_publish(&session.journal.results, &how, error);
    cli_session_close(&session);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    programme chosen = {0};
    const be_status status = run_programme(options, &chosen, error);
    cli_free_input(&chosen.input);
    return status;
}

const cli_command cli_experiments = {
    .name = "experiments",
    .operands = "[NAME...]",
    .summary = "run the experiments, or some of them, and plot the results",
    .bit = CLI_EXPERIMENTS,
    .most_operands = MOST_CHOSEN,
    .takes_plugins = true,
    .run = run,
    .measure = measure,
};
