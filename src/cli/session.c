#include "cli/session.h"

#include "base/hash.h"
#include "harness/fingerprint.h"
#include "harness/process/gpu_probe.h"
#include "records/traits.h"
#include "runtime/profile/build.h"
#include "subjects/workload/plugin.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* What a budget keeps back for the report. */
static const double drawing_ns = 0.3e9;

be_status cli_rig_load(be_rig *rig, const cli_options *options, bool wants_gpu, be_error *error) {
    rig->gpu = (be_gpu){.device = (int)options->device,
                        .absence = be_textf("%s", options->no_gpu ? "--no-gpu was given"
                                                                  : "no executor asked for it")};
    if (wants_gpu && !options->no_gpu)
        be_gpu_probe(&rig->gpu, be_gpu_calls(), (int)options->device, BE_GPU_TIMEOUT_S);
    BE_TRY(be_machine_load(&rig->machine, error));
    if (options->isa_given && options->isa > rig->machine.isa) {
        be_machine_free(&rig->machine);
        return BE_FAIL(error, BE_INVALID, "--isa: this CPU has no %s; its widest is %s",
                       be_isa_names[options->isa], be_isa_names[rig->machine.isa]);
    }
    if (options->isa_given)
        rig->machine.isa = options->isa;
    return BE_OK;
}

be_bench cli_bench_of(const cli_options *options, be_rig *rig, be_journal *journal) {
    return (be_bench){.rig = rig,
                      .journal = journal,
                      .seed = options->seed,
                      .isa = rig->machine.isa,
                      .pin = options->selection.pin,
                      .settings = options->settings,
                      .pattern = options->pattern,
                      .also_fresh = !options->cache_given,
                      .quick = options->quick,
                      .allow_noise = options->allow_noise,
                      .precision = 0.02};
}

char *cli_command_line(const cli_options *options) {
    const be_text seed = be_textf("--seed=%llu", (unsigned long long)options->seed);
    const char *words[options->argc + 2], **next = words;
    *next++ = "breakeven";
    bool ours = true;
    for (char **word = options->argv; word < options->argv + options->argc; word++) {
        ours &= strcmp(*word, "--") != 0;
        *next = ours && strcmp(*word, "--seed=random") == 0 ? seed.text
                : ours && strcmp(next[-1], "--seed") == 0   ? strchr(seed.text, '=') + 1
                                                            : *word;
        next++;
    }
    *next = NULL;
    return be_shell_line(words);
}

/* A file that has changed under its name is another option. */
static json_t *options_of(const cli_options *options, cli_source source) {
    json_t *given = json_copy(options->given);
    struct stat input;
    if (source.file && fstat(source.file, &input) == 0) {
        json_object_set_new(given, "the input's bytes", json_integer(input.st_size));
        json_object_set_new(given, "the input's content",
                            json_string(be_textf("digest %016llx", (unsigned long long)be_hash_file(
                                                                       source.file, source.start))
                                            .text));
    }
    for (size_t i = 0; i < options->operand_count; i++)
        if (options->command != CLI_BETWEEN && be_is_plugin(options->operands[i]))
            json_object_set_new(given, be_textf("plug-in %zu", i + 1).text,
                                be_json_text(be_build_of(options->operands[i]).text));
    char *words = options->program ? be_shell_line((const char *const *)options->program) : NULL;
    if (words)
        json_object_set_new(given, "the command", json_string(words));
    free(words);
    /* CUDA and the OpenMP runtimes read these by themselves. */
    for (char *const *variable = environ; *variable; variable++) {
        const int length = (int)strcspn(*variable, "=");
        if ((strncmp(*variable, "OMP_", 4) == 0 || strncmp(*variable, "GOMP_", 5) == 0 ||
             strncmp(*variable, "KMP_", 4) == 0 ||
             strncmp(*variable, BE_QUEUES_VARIABLE "=", sizeof BE_QUEUES_VARIABLE) == 0) &&
            (*variable)[length])
            json_object_set_new(given, be_textf("%.*s", length, *variable).text,
                                be_json_text(*variable + length + 1));
    }
    return given;
}

static json_t *header_of(const cli_session *session, const cli_options *options) {
    const time_t now = time(NULL);
    struct tm utc;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return json_pack("{ss so so sI sf ss ss so}", "breakeven", BE_VERSION, "command",
                     be_json_text(session->command), "options",
                     options_of(options, session->source), "seed", (json_int_t)session->seed,
                     "gap_ns", options->pattern.gap_ns, "cache",
                     be_cache_names[options->pattern.cache], "started", started, "machine",
                     be_fingerprint(&session->rig));
}

static be_status check_resumable(const cli_session *session, const cli_options *options,
                                 be_error *error) {
    json_t *both = json_pack("[Oo]", session->journal.results.header, header_of(session, options));
    json_t *differences = be_differences(both), *difference;
    be_path list = {""};
    BE_JSON_EACH(difference, differences) {
        const json_t *values = json_object_get(difference, "values");
        list = be_pathf("%s%s%s was %.200s, and is now %.200s", list.text, *list.text ? "; " : "",
                        be_json_string_at(difference, "what"),
                        json_string_value(json_array_get(values, 0)),
                        json_string_value(json_array_get(values, 1)));
    }
    json_decref(differences);
    json_decref(both);
    if (!*list.text)
        return BE_OK;
    return BE_FAIL(
        error, BE_FAILED,
        "cannot resume the run in '%s' on another machine or with other options: %s. It was: %s",
        session->journal.folder, list.text,
        be_json_string_at(session->journal.results.header, "command"));
}

/* With nothing to resume it starts afresh, so that one command line serves a job that is requeued.
 */
static be_status open_journal(cli_session *session, const cli_options *options, const char *folder,
                              be_error *error) {
    struct stat results;
    session->resumed =
        options->resume && stat(be_results_path(folder).text, &results) == 0 && results.st_size > 0;
    if (!session->resumed)
        return be_journal_open(&session->journal, folder, header_of(session, options), error);
    BE_TRY(be_journal_reopen(&session->journal, folder, error));
    if (options->seed_drawn)
        session->seed =
            (uint64_t)json_integer_value(json_object_get(session->journal.results.header, "seed"));
    return check_resumable(session, options, error);
}

be_status cli_session_open(cli_session *session, const cli_options *options, cli_source source,
                           const char *folder, bool wants_gpu, double budget_ns, be_error *error) {
    if (options->resume && !folder)
        return BE_FAIL(error, BE_INVALID, "--resume needs the --out folder of the run to finish");
    session->resumable =
        folder && (options->command & (CLI_EXPERIMENTS | CLI_SWEEP | CLI_BETWEEN) ||
                   (options->command == CLI_TUNE && options->program));
    session->progress = cli_progress_start(budget_ns);
    session->progress.deadline_ns -= (int64_t)(folder ? fmin(drawing_ns, budget_ns / 4) : 0);
    BE_TRY(cli_rig_load(&session->rig, options, wants_gpu, error));
    session->options = options;
    session->seed = options->seed;
    session->source = source;
    session->journal = (be_journal){.file = -1, .lock = -1};
    session->command = cli_command_line(options);
    const be_status status =
        session->command ? open_journal(session, options, folder, error) : BE_NO_MEMORY(error);
    if (status != BE_OK)
        cli_session_close(session);
    return status;
}

void cli_session_close(cli_session *session) {
    be_journal_close(&session->journal);
    be_machine_free(&session->rig.machine);
    free(session->command);
}
