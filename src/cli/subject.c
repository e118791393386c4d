#include "cli/subject.h"

#include "kernels/input/bytes.h"
#include "kernels/workloads.h"
#include "subjects/workload/plugin.h"

#include <sys/stat.h>

be_status cli_find_workload(const char *name, be_workload *workload, be_error *error) {
    if (be_is_plugin(name))
        return be_plugin_load(name, workload, error);
    const be_workload *built_in = be_workload_find(name);
    if (!built_in)
        return BE_FAIL(error, BE_INVALID,
                       "'%s' is not a workload; see 'breakeven list', or give a plug-in's path",
                       name);
    *workload = *built_in;
    return BE_OK;
}

/* Fails for parameters and input that the workload would refuse at any size. */
static be_status check_problem(const be_problem *problem, be_error *error) {
    return be_round_size(problem, &(uint64_t){1}, error) == BE_INVALID ? BE_INVALID : BE_OK;
}

be_status cli_loose_problem(const cli_options *options, const be_workload *workload,
                            const be_input *input, bool *taken, be_problem *problem,
                            be_error *error) {
    *problem = be_problem_of(workload, options->seed, BE_ISA_PORTABLE);
    problem->input = input;
    for (size_t i = 0; i < options->setting_count; i++) {
        if (be_problem_takes(problem, options->settings[i])) {
            BE_TRY(be_problem_set(problem, options->settings[i], error));
            taken[i] = true;
        }
    }
    return check_problem(problem, error);
}

be_status cli_check_taken(const cli_options *options, const bool *taken, be_error *error) {
    for (size_t i = 0; i < options->setting_count; i++)
        if (!taken[i])
            return BE_FAIL(error, BE_INVALID,
                           "--param %s: no workload has such a parameter; see 'breakeven list'",
                           options->settings[i]);
    return BE_OK;
}

be_status cli_strict_problem(const cli_options *options, const be_workload *workload,
                             be_problem *problem, be_error *error) {
    *problem = be_problem_of(workload, options->seed, BE_ISA_PORTABLE);
    for (size_t i = 0; i < options->setting_count; i++)
        BE_TRY(be_problem_set(problem, options->settings[i], error));
    return BE_OK;
}

/* A damaged profile stops only a command that asked for auto by name. */
static be_status find_tuning(const cli_options *options, cli_subject *subject, be_error *error) {
    const be_selection *selection = &options->selection;
    bool named = options->profile && options->command & (CLI_RUN | CLI_SWEEP);
    for (size_t i = 0; i < selection->executor_count; i++)
        named |= selection->executors[i]->pick != NULL;
    if (!named && (selection->executor_count || options->command == CLI_RUN))
        return BE_OK;
    if (cli_profile_open(options, &subject->profile, error) != BE_OK)
        return named ? BE_FAILED : BE_OK;
    const be_key wanted = cli_key(options, &subject->profile, &subject->problem, NULL);
    const be_tuning *tuning = be_profile_nearest(subject->profile.loaded, &wanted);
    json_t *warnings = json_array();
    if (tuning)
        cli_profile_warnings(tuning, &wanted, 0, warnings);
    if (named && !options->order)
        cli_warn(warnings);
    subject->problem.tuning = named || json_array_size(warnings) == 0 ? tuning : NULL;
    json_decref(warnings);
    return BE_OK;
}

static be_status open_subject(const cli_options *options, const char *operand, cli_subject *subject,
                              be_error *error) {
    be_workload workload;
    BE_TRY(cli_find_workload(operand, &workload, error));
    if (options->command & (CLI_RUN | CLI_SWEEP))
        BE_TRY(cli_strict_problem(options, &workload, &subject->problem, error));
    BE_TRY(cli_load_input(options, &workload, &subject->input, error));
    BE_TRY(cli_loose_problem(options, &workload, options->input ? &subject->input.data : NULL,
                             (bool[CLI_MAX_SETTINGS]){false}, &subject->problem, error));
    return find_tuning(options, subject, error);
}

static void close_subject(cli_subject *subject) {
    be_profile_free(subject->profile.loaded);
    cli_free_input(&subject->input);
}

be_status cli_with_subject(const cli_options *options,
                           be_status (*body)(const cli_options *, const cli_subject *, be_error *),
                           be_error *error) {
    cli_subject subject = {0};
    be_status status = open_subject(options, options->operands[0], &subject, error);
    if (status == BE_OK)
        status = body(options, &subject, error);
    close_subject(&subject);
    return status;
}

be_status cli_measure_subject(const cli_options *options, be_bench *bench,
                              be_status (*body)(const cli_options *, const cli_subject *,
                                                be_bench *, be_error *),
                              be_error *error) {
    cli_subject subject = {0};
    be_status status = open_subject(options, options->order->subject.text, &subject, error);
    subject.problem.isa = bench->isa;
    if (status == BE_OK)
        status = body(options, &subject, bench, error);
    close_subject(&subject);
    return status;
}

static be_status write_output(const be_storage *storage, const void *path, be_error *error) {
    be_draft draft;
    be_watch_lend_stdout(true);
    const be_status opened = be_draft_open(&draft, path, error);
    be_watch_lend_stdout(false);
    BE_TRY(opened);
    be_watch_enter(BE_IN_SAVE, storage->job.size);
    if (be_watch_leave(storage->workload->save(&storage->job, path, draft.stream, error)) == BE_OK)
        return be_draft_publish(&draft, error);
    be_draft_discard(&draft);
    be_error_prefix(error, "cannot write %s", (const char *)path);
    return BE_FAILED;
}

static bool has_any_ending(const char *name, const char *endings) {
    be_text rest = be_textf("%s", endings);
    for (char *at = rest.text; at;)
        if (be_has_ending(name, strsep(&at, " ")))
            return true;
    return false;
}

be_delivery cli_delivery(const cli_options *options) {
    return (be_delivery){.deliver = options->output ? write_output : NULL,
                         .context = options->output};
}

be_status cli_check_output(const cli_options *options, const be_workload *workload,
                           be_error *error) {
    const char *path = options->output;
    if (!path)
        return BE_OK;
    if (!workload->save)
        return BE_FAIL(error, BE_INVALID, "--output: %s writes no files", workload->name);
    if (workload->save_endings && !has_any_ending(path, workload->save_endings))
        return BE_FAIL(error, BE_INVALID, "--output: for %s the name must end in one of %s",
                       workload->name, workload->save_endings);
    if (strcmp(path, "-") == 0)
        return BE_FAIL(error, BE_INVALID,
                       "--output: name a file; the timings go to standard output");
    struct stat in, out;
    const bool exists = stat(path, &out) == 0;
    if (exists && options->input && stat(options->input, &in) == 0 && in.st_dev == out.st_dev &&
        in.st_ino == out.st_ino)
        return BE_FAIL(error, BE_INVALID, "--output would overwrite the input, %s", options->input);
    /* Opening a pipe twice would end its reader early. */
    if (!exists || !S_ISFIFO(out.st_mode)) {
        be_draft draft;
        BE_TRY(be_draft_open(&draft, path, error));
        be_draft_discard(&draft);
    }
    return BE_OK;
}
