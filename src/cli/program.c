#include "cli/program.h"

#include "cli/input.h"
#include "cli/knobs.h"
#include "cli/publish.h"
#include "cli/say.h"
#include "subjects/command/metric.h"
#include "subjects/command/tune.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const double usual_timeout_ns = 3600e9;

void cli_plan_runs(const cli_options *options, be_program *program) {
    *program = (be_program){
        .words = program->words,
        .lines = program->lines,
        .steps = {options->setup, options->prepare, options->cleanup},
        .conditions = options->conditions,
        .input = options->standard_input,
        .sizes = options->sizes,
        .size_name = options->size_count ? options->size_names[0].text : BE_SIZE_KNOB,
        .every_size = options->budget_ns == 0,
        .metric = options->metric,
        .sense = !options->metric  ? BE_TIME
                 : options->higher ? BE_HIGHER
                                   : BE_LOWER,
        .same_output = options->same_output,
        .ok_statuses = options->ok_statuses.count ? &options->ok_statuses : NULL,
        .regions = options->regions,
        .timeout_ns = options->timeout_ns > 0 ? options->timeout_ns : usual_timeout_ns};
}

be_status cli_plan_program(const cli_options *options, be_program *program, be_error *error) {
    cli_plan_runs(options, program);
    if (options->higher && !options->metric)
        return BE_FAIL(error, BE_INVALID, "--higher is for a --metric");
    be_metric metric;
    if (options->metric) {
        BE_TRY(be_metric_open(&metric, options->metric, error));
        be_metric_close(&metric);
    }
    be_machine machine;
    BE_TRY(be_machine_load(&machine, error));
    const unsigned cpus = machine.usable_cpus;
    be_machine_free(&machine);
    return cli_make_space(options, cpus, program, error);
}

void cli_take_input(const cli_options *options, be_program *program) {
    program->input_file = options->order->source.file;
    program->input_start = options->order->source.start;
    if (program->input_file)
        fcntl(program->input_file, F_SETFD, FD_CLOEXEC);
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

static be_status run_study(cli_session *session, const be_program *program, cli_study study,
                           be_error *error) {
    study.command = session->command, study.items = "items";
    study.share = 1, study.budget_ns = cli_progress_budget_ns(&session->progress, 1);
    study.once = study.goes_on = true;
    const be_study *earlier = be_results_find(&session->journal.results, study.name);
    if (earlier && earlier->count && be_check_resumable(earlier, program, error) != BE_OK) {
        be_error_prefix(error, "cannot resume the run in '%s'", session->journal.folder);
        return BE_FAILED;
    }
    BE_TRY(cli_study_run(session, &study, error));
    BE_TRY(be_journal_finish(&session->journal, error));
    const cli_publication how = {
        .folder = session->journal.folder, .json = session->options->json, .one_study = true};
    BE_TRY(cli_publish(&session->journal.results, &how, error));
    return be_journal_study(&session->journal)->count
               ? BE_OK
               : BE_FAIL(error, BE_FAILED, "nothing could be measured");
}

be_status cli_run_program(const cli_options *options, const be_program *program, cli_study study,
                          be_status (*judge)(const be_study *study, be_error *error),
                          be_error *error) {
    const char *folder = options->out                    ? options->out
                         : options->command == CLI_TUNE  ? "plots/local/tune-command"
                         : options->command == CLI_AUDIT ? "plots/local/audit"
                                                         : "plots/local/between";
    cli_show_doubtful_lists(options, program->space);
    cli_source source = {0};
    cli_session session;
    be_status status = options->command != CLI_BETWEEN || program->lines
                           ? keep_input(options, &source, error)
                           : BE_OK;
    if (status == BE_OK)
        status = cli_session_open(&session, options, source, folder, false, study.budget_ns, error);
    if (status == BE_OK) {
        status = run_study(&session, program, study, error);
        if (status == BE_OK && judge)
            status = judge(be_journal_study(&session.journal), error);
        cli_session_close(&session);
    }
    if (source.file > 0)
        close(source.file);
    return status;
}
