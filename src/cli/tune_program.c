/* breakeven tune -- COMMAND... */
#include "cli/command.h"
#include "cli/input.h"
#include "cli/knobs.h"
#include "cli/publish.h"
#include "cli/study.h"
#include "subjects/command/metric.h"
#include "subjects/command/template.h"
#include "subjects/command/tune.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const double usual_budget_ns = 20e9, quick_budget_ns = 5e9, usual_timeout_ns = 3600e9;

static be_status check_options(const cli_options *options, be_error *error) {
    if (!*options->program)
        return BE_FAIL(error, BE_INVALID, "name a command after --");
    if (options->operand_count || options->check || options->profile || options->input ||
        options->setting_count || options->column || options->callers.count ||
        options->fail_above > 0 || !be_pattern_is_loop(options->pattern))
        return BE_FAIL(error, BE_INVALID,
                       "a command takes no workload, and none of --check, --fail-above, --profile, "
                       "--input, --column, --param, --callers, --gap and --cache");
    if (options->higher && !options->metric)
        return BE_FAIL(error, BE_INVALID, "--higher is for a --metric");
    be_metric metric;
    if (options->metric) {
        BE_TRY(be_metric_open(&metric, options->metric, error));
        be_metric_close(&metric);
    }
    return BE_OK;
}

/* Free program->space in any case. */
static be_status plan(const cli_options *options, be_program *program, be_error *error) {
    *program =
        (be_program){.words = options->program,
                     .steps = {options->setup, options->prepare, options->cleanup},
                     .conditions = options->conditions,
                     .input = options->standard_input,
                     .sizes = options->sizes,
                     .every_size = options->budget_ns == 0,
                     .metric = options->metric,
                     .sense = !options->metric  ? BE_TIME
                              : options->higher ? BE_HIGHER
                                                : BE_LOWER,
                     .same_output = options->same_output,
                     .ok_statuses = options->ok_statuses.count ? &options->ok_statuses : NULL,
                     .regions = options->regions,
                     .timeout_ns = options->timeout_ns > 0 ? options->timeout_ns : usual_timeout_ns,
                     .stops_laggards = options->timeout_ns == 0 && options->knob_count &&
                                       !options->metric && !options->same_output};
    BE_TRY(check_options(options, error));
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    const unsigned cpus = machine.usable_cpus;
    be_machine_free(&machine);
    return cli_make_space(options, cpus, program, error);
}

be_status cli_measure_program(const cli_options *options, be_bench *bench, be_error *error) {
    be_program program;
    be_status status = plan(options, &program, error);
    program.input_file = options->order->source.file;
    program.input_start = options->order->source.start;
    if (program.input_file)
        fcntl(program.input_file, F_SETFD, FD_CLOEXEC);
    if (status == BE_OK)
        status = be_tune_program(bench, &program, error);
    json_decref(program.space);
    return status;
}

/* A file that the shell has opened goes to the command, as it would without us. A pipe may never
 * end, so it is read only if that is asked for. A name that differs between runs, or a file that
 * a step may make, is opened for each run. */
static be_status keep_input(const cli_options *options, cli_source *source, be_error *error) {
    const char *name = options->standard_input;
    struct stat kind = {0};
    (void)(name && strcmp(name, "-") != 0 ? stat(name, &kind) : fstat(STDIN_FILENO, &kind));
    if (!name && S_ISFIFO(kind.st_mode))
        cli_say("the command does not get what is piped in; with --stdin - each run gets "
                "a copy");
    if (!name)
        return S_ISREG(kind.st_mode) ? cli_keep_source("-", source, error) : BE_OK;
    const bool each_run =
        strcmp(name, "-") != 0 && (strchr(name, '{') || ((options->setup || options->prepare) &&
                                                         (!kind.st_mode || S_ISREG(kind.st_mode))));
    return each_run ? BE_OK : cli_keep_source(name, source, error);
}

static be_status resume_or_run(cli_session *session, const be_program *program, be_error *error) {
    const cli_study study = {.name = "command",
                             .kind = BE_PROGRAM_KIND,
                             .command = session->command,
                             .items = "items",
                             .share = 1,
                             .budget_ns = cli_progress_budget_ns(&session->progress, 1),
                             .once = true};
    const be_study *earlier = be_results_find(&session->journal.results, study.name);
    if (earlier && earlier->count && be_check_resumable(earlier, program, error) != BE_OK) {
        be_error_prefix(error, "cannot resume the tuning in '%s'", session->journal.folder);
        return BE_FAILED;
    }
    return cli_study_run(session, &study, error);
}

static be_status run_session(const cli_options *options, const be_program *program,
                             cli_source source, be_error *error) {
    const double budget_ns = options->budget_ns > 0 ? options->budget_ns
                             : options->quick       ? quick_budget_ns
                                                    : usual_budget_ns;
    const cli_publication how = {.folder = options->out ? options->out : "plots/local/tune-command",
                                 .json = options->json,
                                 .one_study = true};
    cli_session session;
    BE_TRY(cli_session_open(&session, options, source, how.folder, false, budget_ns, error));
    be_status status = resume_or_run(&session, program, error);
    if (status == BE_OK)
        status = be_journal_finish(&session.journal, error);
    if (status == BE_OK)
        status = cli_publish(&session.journal.results, &how, error);
    if (status == BE_OK && be_journal_study(&session.journal)->count == 0)
        status = BE_FAIL(error, BE_FAILED, "no combination could be measured");
    cli_session_close(&session);
    return status;
}

be_status cli_tune_program(const cli_options *options, be_error *error) {
    be_program program;
    cli_source source = {0};
    be_status status = plan(options, &program, error);
    if (status == BE_OK) {
        cli_show_doubtful_lists(options, program.space);
        status = keep_input(options, &source, error);
    }
    if (status == BE_OK)
        status = run_session(options, &program, source, error);
    json_decref(program.space);
    if (source.file > 0)
        close(source.file);
    return status;
}
