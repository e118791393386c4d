#include "cli/study.h"

#include "base/clock.h"
#include "cli/say.h"
#include "harness/process/replicate.h"
#include "runtime/profile/build.h"
#include "subjects/workload/plugin.h"

#include <signal.h>

/* The most of a study's time that may go to starting CUDA. */
static const double start_up_share = 0.9;

static bool is_sweep(const cli_study *study) {
    return strcmp(study->kind, BE_SWEEP_KIND) == 0;
}

static void end_by_signal(cli_session *session, int signal) {
    const char *folder = session->journal.folder;
    be_error unread; /* the unfolded lines then stay, and say the same */
    if (be_journal_reload(&session->journal, &unread) == BE_OK)
        be_journal_fold(&session->journal, &unread);
    if (folder)
        cli_say("interrupted. What was finished is kept: 'breakeven report %s' draws "
                "it%s.",
                be_shell_word(folder).text,
                session->resumable ? ", and the same command with --resume measures the rest" : "");
    raise(signal);
}

/* A sweep or a study of the user's programs goes on where it stopped. Any other study is short, and
 * begins again.
 */
static be_status begin(cli_session *session, const cli_study *study, be_error *error) {
    be_journal *journal = &session->journal;
    const be_study *earlier =
        session->resumed ? be_results_find(&journal->results, study->name) : NULL;
    if (earlier && earlier == be_journal_study(journal) &&
        (is_sweep(study) ? !be_study_failure(earlier) : study->goes_on && earlier->count))
        return BE_OK;
    return be_journal_add(journal, "begin",
                          json_pack("{so ss so so so*}", "experiment", be_json_text(study->name),
                                    "kind", study->kind, "command", be_json_text(study->command),
                                    "items", be_json_text(study->items), "again",
                                    earlier ? json_true() : NULL),
                          error);
}

bool cli_study_is_done(const cli_session *session, const char *name) {
    const be_study *earlier =
        session->resumed ? be_results_find(&session->journal.results, name) : NULL;
    return earlier && earlier->finished && !be_study_failure(earlier);
}

/* Each that uses the GPU has to start CUDA, so a short budget affords fewer. They share the fewest
 * rounds evenly. */
static unsigned count_processes(const cli_session *session, const cli_study *study) {
    const be_gpu *gpu = &session->rig.gpu;
    const double each_ns = gpu->api && !study->cpu_only ? gpu->process_ns : 0;
    /* In a quick run, those start-ups leave the CPU's studies no time for more either. */
    unsigned count = study->once ? 1 : gpu->api && session->options->quick ? 2 : BE_PROCESSES;
    while (count > 1 &&
           (BE_MIN_SAMPLES % count || count * each_ns > start_up_share * fmax(0, study->budget_ns)))
        count--;
    return count;
}

static void foresee(be_order *order, double needed_ns) {
    cli_progress_foresee(&((cli_order *)order)->progress, needed_ns);
}

static be_status replicate(cli_session *session, const cli_study *study, cli_order *order,
                           be_replication *run, be_error *error) {
    const cli_options *options = session->options;
    order->name = be_textf("%s", study->name);
    order->kind = be_textf("%s", study->kind);
    order->subject = be_pathf("%s", study->subject ? study->subject : "");
    order->build = be_build_of(be_is_plugin(order->subject.text) ? order->subject.text : NULL);
    order->alternatives = be_pathf("%s", study->alternatives ? study->alternatives : "");
    order->seed = session->seed;
    order->callers = study->callers;
    order->source = session->source;
    order->progress = session->progress;
    order->harness.rounds = (be_random){.seed = session->seed};
    char *words[options->argc + 1];
    memcpy(words, options->argv, (size_t)options->argc * sizeof *words);
    words[options->argc] = NULL;
    *run = (be_replication){.order = &order->harness,
                            .journal = &session->journal,
                            .gpu = &session->rig.gpu,
                            .words = words,
                            .input_file = session->source.file,
                            .count = count_processes(session, study),
                            .budget_ns = study->budget_ns,
                            .callback_ns = options->timeout_ns,
                            .cpu_only = study->cpu_only,
                            .searches = is_sweep(study) || be_is_tuning_kind(study->kind),
                            .outlives_crash = is_sweep(study),
                            .foresee = foresee};
    const be_status status = be_replicate(run, error);
    run->words = NULL;
    session->progress.forecast_ns = order->progress.forecast_ns;
    cli_progress_clear(&session->progress);
    if (status == BE_OK || !order->harness.unwritable)
        return status;
    return BE_FAIL(error, BE_FAILED, "%s. What was finished is kept%s.",
                   order->harness.error.message,
                   session->resumable ? ", and --resume measures the rest" : "");
}

be_status cli_study_note(cli_session *session, const cli_study *study, json_t *facts,
                         be_error *error) {
    json_t *line = json_pack("{so}", "facts", facts);
    if (begin(session, study, error) != BE_OK) {
        json_decref(line);
        return BE_FAILED;
    }
    BE_TRY(be_journal_add(&session->journal, "facts", line, error));
    return be_journal_add(&session->journal, "done", json_object(), error);
}

be_status cli_study_run(cli_session *session, const cli_study *study, be_error *error) {
    if (cli_study_is_done(session, study->name))
        return BE_OK;
    BE_TRY(begin(session, study, error));
    if (study->share > 0)
        cli_progress_study(&session->progress, study->name, study->share,
                           be_now_ns() + (int64_t)study->budget_ns);
    be_order *order;
    be_replication run;
    BE_TRY(be_order_create(sizeof(cli_order), &order, error));
    const be_status status = replicate(session, study, (cli_order *)order, &run, error);
    be_order_free(order);
    if (run.interruption)
        end_by_signal(session, run.interruption);
    BE_TRY(status);
    BE_TRY(be_journal_reload(&session->journal, error));
    BE_TRY(be_journal_fold(&session->journal, error));
    return run.died ? BE_OK : be_journal_add(&session->journal, "done", json_object(), error);
}
