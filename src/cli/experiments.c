#include "base/clock.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "cli/session.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "machine/placement.h"

static bool is_chosen(const cli_options *options, const be_experiment *experiment) {
    for (size_t i = 0; i < options->operand_count; i++)
        if (strcmp(options->operands[i], experiment->name) == 0)
            return true;
    return options->operand_count == 0;
}

static be_status check_setting(const char *setting, be_error *error) {
    bool taken = false;
    for (const be_workload *const *workload = be_workloads; *workload; workload++) {
        be_problem problem = be_problem_of(*workload, 0, BE_ISA_PORTABLE);
        if (be_problem_takes(&problem, setting)) {
            BE_TRY(be_problem_set(&problem, setting, error));
            taken = true;
        }
    }
    if (!taken)
        return BE_FAIL(error, BE_INVALID,
                       "--param %s: no workload has such a parameter; see 'breakeven list'",
                       setting);
    return BE_OK;
}

/* The seconds that the chosen experiments claim, from this one on. */
static double seconds_from(const cli_options *options, const be_experiment *const *experiment,
                           bool with_gpu) {
    double seconds = 0;
    for (; *experiment; experiment++)
        if (is_chosen(options, *experiment) && (with_gpu || !(*experiment)->needs_gpu))
            seconds += (*experiment)->seconds;
    return seconds;
}

static be_text command_for(const cli_options *options, const be_experiment *experiment) {
    be_text command =
        be_textf("breakeven experiments %s%s%s", experiment->name, options->quick ? " --quick" : "",
                 options->no_gpu ? " --no-gpu" : "");
    if (options->seed != 1)
        command = be_textf("%s --seed %llu", command.text, (unsigned long long)options->seed);
    if (options->choices.pin != BE_PIN_COMPACT)
        command = be_textf("%s --pin %s", command.text, be_pin_names[options->choices.pin]);
    if (options->isa_given)
        command = be_textf("%s --isa %s", command.text, be_isa_names[options->isa]);
    if (options->device)
        command = be_textf("%s --device %u", command.text, (unsigned)options->device);
    for (size_t i = 0; i < options->setting_count; i++)
        command = be_textf("%s --param %s", command.text, options->settings[i]);
    return command;
}

static be_status measure(const void *context, be_bench *bench, be_error *error) {
    const be_experiment *experiment = context;
    if (experiment->needs_gpu && !bench->rig->gpu.api)
        return BE_FAIL(error, BE_UNAVAILABLE, "%s", bench->rig->gpu.absence.text);
    return experiment->measure(experiment, bench, error);
}

/* Each gets its share of the time that is left, so an overrun is made up for by those after it. */
static be_status run_chosen(cli_session *session, const cli_options *options, be_error *error) {
    const bool gpu = session->rig.gpu.api != NULL;
    for (const be_experiment *const *at = be_experiments; *at; at++) {
        const be_experiment *experiment = *at;
        if (!is_chosen(options, experiment))
            continue;
        const double seconds = gpu || !experiment->needs_gpu ? experiment->seconds : 0;
        const be_text command = command_for(options, experiment);
        const char *items = experiment->workload ? experiment->workload->items : NULL;
        const cli_study study = {.name = experiment->name,
                                 .kind = experiment->workload ? BE_SWEEP_KIND : experiment->name,
                                 .command = command.text,
                                 .items = items ? items : "items",
                                 .share = seconds /
                                          BE_MAX(1, seconds_from(options, be_experiments, gpu)),
                                 .budget_ns = -be_since_ns(session->progress.deadline_ns) *
                                              seconds / BE_MAX(1, seconds_from(options, at, gpu)),
                                 .measure = measure,
                                 .context = experiment};
        BE_TRY(cli_session_study(session, &study, error));
    }
    return be_journal_finish(&session->journal, error);
}

static be_status run(const cli_options *options, be_error *error) {
    for (size_t i = 0; i < options->operand_count; i++)
        if (!be_experiment_find(options->operands[i]))
            return BE_FAIL(error, BE_INVALID, "'%s' is not an experiment; see 'breakeven list'",
                           options->operands[i]);
    for (size_t i = 0; i < options->setting_count; i++)
        BE_TRY(check_setting(options->settings[i], error));
    const double seconds = BE_MIN(seconds_from(options, be_experiments, true), BE_SUITE_SECONDS);
    const double usual_ns = 1e9 * seconds / (options->quick ? BE_QUICK_DIVISOR : 1);
    const cli_publication how = {.folder = options->out ? options->out : "plots/local",
                                 .json = options->json};
    cli_session session;
    BE_TRY(cli_session_open(&session, options, how.folder, true,
                            options->budget_ns > 0 ? options->budget_ns : usual_ns, error));
    be_status status = run_chosen(&session, options, error);
    if (status == BE_OK)
        status = cli_publish(&session.journal.results, &how, error);
    cli_session_close(&session);
    return status;
}

const cli_command cli_experiments = {
    .name = "experiments",
    .operands = "[NAME...]",
    .summary = "run the experiments, or some of them, and plot the results",
    .bit = CLI_EXPERIMENTS,
    .most_operands = SIZE_MAX,
    .run = run,
};
