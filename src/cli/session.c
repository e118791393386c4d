#include "cli/session.h"

#include "base/child.h"
#include "base/clock.h"
#include "results/fingerprint.h"

be_status cli_rig_load(be_rig *rig, const cli_options *options, bool wants_gpu, be_error *error) {
    rig->gpu = (be_gpu){.absence = be_textf("%s", options->no_gpu ? "--no-gpu was given"
                                                                  : "no executor asked for it")};
    if (wants_gpu && !options->no_gpu)
        be_gpu_probe(&rig->gpu, be_cuda(), (int)options->device, BE_GPU_TIMEOUT_S);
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

be_path cli_shell_word(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
    if (*word && !word[strspn(word, plain)])
        return be_pathf("%s", word);
    be_path quoted = {"'"};
    for (const char *quote; (quote = strchr(word, '\'')); word = quote + 1)
        quoted = be_pathf("%s%.*s'\\''", quoted.text, (int)(quote - word), word);
    return be_pathf("%s%s'", quoted.text, word);
}

/* A seed that was drawn is written out, so that the command repeats the run. */
static be_path command_line(const cli_options *options) {
    be_path line = {"breakeven"};
    for (int i = 0; i < options->argc; i++) {
        const bool joined = strcmp(options->argv[i], "--seed=random") == 0;
        if (joined || (i > 0 && strcmp(options->argv[i - 1], "--seed") == 0))
            line = be_pathf("%s %s%llu", line.text, joined ? "--seed=" : "",
                            (unsigned long long)options->seed);
        else
            line = be_pathf("%s %s", line.text, cli_shell_word(options->argv[i]).text);
    }
    return line;
}

static json_t *header_of(const cli_session *session) {
    const time_t now = time(NULL);
    struct tm utc;
    char started[32];
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &utc));
    return json_pack("{ss so sI sf ss ss so}", "breakeven", BE_VERSION, "command",
                     be_json_text(session->command.text), "seed", (json_int_t)session->bench.seed,
                     "gap_ns", session->bench.pattern.gap_ns, "cache",
                     session->bench.pattern.cold_cache ? "cold" : "warm", "started", started,
                     "machine", be_fingerprint(&session->rig));
}

be_status cli_session_open(cli_session *session, const cli_options *options, const char *folder,
                           bool wants_gpu, double budget_ns, be_error *error) {
    session->progress = cli_progress_start(budget_ns);
    BE_TRY(cli_rig_load(&session->rig, options, wants_gpu, error));
    session->command = command_line(options);
    session->bench = (be_bench){.rig = &session->rig,
                                .journal = &session->journal,
                                .seed = options->seed,
                                .isa = session->rig.machine.isa,
                                .pin = options->choices.pin,
                                .settings = options->settings,
                                .pattern = options->pattern,
                                .quick = options->quick,
                                .precision = 0.02,

                                .order = {.seed = options->seed}};
    const be_status status = be_journal_open(&session->journal, folder, header_of(session), error);
    if (status != BE_OK)
        cli_session_close(session);
    return status;
}

void cli_session_close(cli_session *session) {
    be_journal_close(&session->journal);
    be_machine_free(&session->rig.machine);
}

typedef struct assignment {
    const cli_study *study;
    cli_session *session;
    be_text *activity; /* survives a crash, to say where it happened */
} assignment;

static void report_activity(void *context, const char *activity) {
    const assignment *job = context;
    *job->activity = be_textf("%s", activity);
    cli_progress_show(&job->session->progress, activity);
}

static be_status measure_in_child(void *context, void *reply, be_error *error) {
    assignment *job = context;
    be_bench *bench = &job->session->bench;
    job->activity = reply;
    bench->progress = report_activity;
    bench->progress_context = job;
    const be_status status = job->study->measure(job->study->context, bench, error);
    be_gpu_stop(&bench->rig->gpu);
    return status;
}

be_status cli_session_study(cli_session *session, const cli_study *study, be_error *error) {
    be_journal *journal = &session->journal;
    BE_TRY(be_journal_add(journal, "begin",
                          json_pack("{so ss so so}", "experiment", be_json_text(study->name),
                                    "kind", study->kind, "command", be_json_text(study->command),
                                    "items", be_json_text(study->items)),
                          error));
    session->bench.deadline_ns = be_now_ns() + (int64_t)study->budget_ns;
    if (study->share > 0)
        cli_progress_study(&session->progress, study->name, study->share,
                           session->bench.deadline_ns);
    be_text activity = {""};
    be_child child = {.body = measure_in_child,
                      .context = &(assignment){.study = study, .session = session},
                      .reply = &activity,
                      .reply_bytes = sizeof activity};
    be_error cause;
    const be_status status = be_child_run(&child, &cause);
    cli_progress_clear(&session->progress);
    BE_TRY(be_journal_reload(journal, error));
    if (status != BE_OK)
        BE_TRY(be_journal_note(journal, status,
                               child.died && *activity.text ? activity.text : study->name,
                               cause.message, error));
    return child.died ? BE_OK : be_journal_add(journal, "done", json_object(), error);
}
