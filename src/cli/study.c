#include "cli/study.h"

#include "base/clock.h"
#include "harness/plugin.h"
#include "harness/probe.h"
#include "harness/sweep.h"
#include "runtime/profile/build.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/shm.h>
#include <unistd.h>

/* The most of a study's time that may go to starting CUDA. */
static const double start_up_share = 0.6;

typedef struct runner {
    cli_session *session;
    const cli_study *study;
    cli_order *order;
    int segment; /* that holds the order */
} runner;

static bool is_sweep(const cli_study *study) {
    return strcmp(study->kind, BE_SWEEP_KIND) == 0;
}

/* The file that is running is started again, even if it has since been replaced. Under an emulator
 * that file is no program for the kernel, and BREAKEVEN_SELF names a script that runs it. */
static be_status become_measurer(void *context, void *reply, be_error *error) {
    (void)reply;
    const runner *r = context;
    const cli_options *options = r->session->options;
    char *words[options->argc + 2];
    words[0] = program_invocation_name;
    memcpy(words + 1, options->argv, (size_t)options->argc * sizeof *words);
    words[options->argc + 1] = NULL;
    setenv(CLI_ORDER_VARIABLE, be_textf("%d", r->segment).text, 1);
    const int files[] = {r->order->journal_file, r->order->source.file};
    for (size_t i = 0; i < BE_COUNT(files); i++)
        fcntl(files[i], F_SETFD, 0);
    const char *launcher = getenv("BREAKEVEN_SELF");
    execv(launcher ? launcher : "/proc/self/exe", words);
    return BE_FAIL(error, BE_FAILED, "cannot start a process to measure in: %s", strerror(errno));
}

static void end_by_signal(cli_session *session, int signal) {
    const char *folder = session->journal.folder;
    be_error unread; /* the visits then stay, and say the same */
    if (be_journal_reload(&session->journal, &unread) == BE_OK)
        be_journal_fold(&session->journal, &unread);
    if (folder)
        fprintf(stderr,
                "breakeven: interrupted. What was finished is kept: 'breakeven report %s' draws "
                "it%s.\n",
                be_shell_word(folder).text,
                session->resumable ? ", and the same command with --resume measures the rest" : "");
    raise(signal);
}

static void brief(const runner *r) {
    const cli_session *session = r->session;
    cli_order *order = r->order;
    be_replica *replica = &order->replica;
    const unsigned to_come = replica->count - BE_MIN(replica->number, replica->count - 1);
    order->gpu = session->rig.gpu;
    order->has_gpu = session->rig.gpu.api && !r->study->cpu_only;
    order->deadline_ns = be_now_ns() - (int64_t)be_since_ns(replica->study_deadline_ns) / to_come;
    order->lookout.own_before_ns =
        (double)(be_clock_ns(CLOCK_PROCESS_CPUTIME_ID) + be_children_cpu_ns());
    order->lookout.queued_before_ns = order->lookout.last.queued_ns;
    order->activity = (be_text){""};
    order->watch.callback = BE_IN_NONE;
    order->returned = false;
    replica->again = to_come > 1;
}

/* Runs one process, and journals its failure. */
static be_status run_process(const runner *r, be_child *child, be_error *error) {
    cli_session *session = r->session;
    const cli_order *order = r->order;
    brief(r);
    *child = (be_child){.body = become_measurer,
                        .context = (void *)r,
                        .interruptible = true,
                        .watch = &r->order->watch,
                        .callback_ns = session->options->timeout_ns};
    be_error cause;
    be_status status = be_child_run(child, &cause);
    if (order->returned)
        status = order->status, cause = order->error;
    child->died &= !order->returned;
    child->hung &= child->died && order->has_gpu;
    if (child->interruption || status != BE_OK)
        cli_progress_clear(&session->progress);
    if (child->interruption)
        end_by_signal(session, child->interruption);
    if (child->hung || order->gpu_hung)
        be_gpu_give_up(&session->rig.gpu);
    if (status == BE_OK)
        return BE_OK;
    if (order->unwritable)
        return BE_FAIL(error, BE_FAILED, "%s. What was finished is kept%s.", cause.message,
                       session->resumable ? ", and --resume measures the rest" : "");
    r->order->replica.again = false;
    BE_TRY(be_journal_reload(&session->journal, error));
    return be_journal_note(&session->journal, status,
                           child->died && *order->activity.text ? order->activity.text
                                                                : r->study->name,
                           child->hung ? session->rig.gpu.absence.text : cause.message, error);
}

/* Where CUDA took a process with it, the CPU's part can still be had. After a crash, a sweep's
 * other processes still sample the races that came before it. */
static be_status run_processes(const runner *r, bool *died, be_error *error) {
    be_replica *replica = &r->order->replica;
    const int64_t budget_ns = (int64_t)r->study->budget_ns;
    do {
        be_child child;
        BE_TRY(run_process(r, &child, error));
        /* The first process has work that the others lack. A sweep makes its own forecast. */
        if (replica->again && replica->number == 1 && replica->count > 2 && !is_sweep(r->study) &&
            child.elapsed_ns > (double)budget_ns / replica->count)
            cli_progress_foresee(&r->order->progress,
                                 child.elapsed_ns * (replica->count - replica->number - 1));
        r->session->progress.overrun_told = r->order->progress.overrun_told;
        replica->number++;
        *died = child.died || replica->crashed;
        if (child.hung &&
            (is_sweep(r->study) || be_journal_study(&r->session->journal)->count == 0)) {
            replica->study_deadline_ns = be_now_ns() + budget_ns;
            replica->first_id += replica->number;
            replica->number = 0;
            replica->again = true;
        } else if (child.died && is_sweep(r->study) && !replica->crashed) {
            replica->crashed = replica->again = true;
        }
    } while (replica->again);
    return BE_OK;
}

/* A sweep or a command's tuning goes on where it stopped. Any other study is short, and begins
 * again.
 */
static be_status begin(cli_session *session, const cli_study *study, be_error *error) {
    be_journal *journal = &session->journal;
    const be_study *earlier =
        session->resumed ? be_results_find(&journal->results, study->name) : NULL;
    if (earlier && earlier == be_journal_study(journal) &&
        (is_sweep(study) ? !be_study_failure(earlier)
                         : strcmp(study->kind, BE_PROGRAM_KIND) == 0 && earlier->count))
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
    const double each_ns = gpu->api && !study->cpu_only
                               ? gpu->process_ns * (is_sweep(study) ? BE_LEAST_STAGES : 1)
                               : 0;
    /* In a quick run, those start-ups leave the CPU's studies no time for more either. */
    unsigned count = study->once ? 1 : gpu->api && session->options->quick ? 2 : BE_PROCESSES;
    while (count > 1 &&
           (BE_MIN_SAMPLES % count || count * each_ns > start_up_share * fmax(0, study->budget_ns)))
        count--;
    return count;
}

static unsigned next_process_id(const be_study *study) {
    unsigned next = 0;
    BE_EACH_HALF(half, study) {
        BE_EACH_MEASUREMENT(m, half) {
            next = BE_MAX(next, m->samples.process[m->samples.count - 1] + 1U);
        }
    }
    return next;
}

/* A sweep needs only its own part of the results, which may be long by then. */
static void write_order(const cli_session *session, const cli_study *study, cli_order *order) {
    const be_journal *journal = &session->journal;
    order->name = be_textf("%s", study->name);
    order->kind = be_textf("%s", study->kind);
    order->subject = be_pathf("%s", study->subject ? study->subject : "");
    order->build = be_build_of(be_is_plugin(order->subject.text) ? order->subject.text : NULL);
    order->seed = session->seed;
    order->callers = study->callers;
    order->source = session->source;
    order->journal_path = journal->path;
    order->journal_file = journal->file;
    order->journal_start = is_sweep(study) ? journal->study_start : 0;
    order->progress = session->progress;
    order->rounds = (be_random){.seed = session->seed};
    order->replica = (be_replica){.count = count_processes(session, study),
                                  .first_id = next_process_id(be_journal_study(journal)),
                                  .study_deadline_ns = be_now_ns() + (int64_t)study->budget_ns};
}

static be_status run_ordered(runner *r, be_error *error) {
    cli_session *session = r->session;
    if (r->study->share > 0)
        cli_progress_study(&session->progress, r->study->name, r->study->share,
                           be_now_ns() + (int64_t)r->study->budget_ns);
    write_order(session, r->study, r->order);
    bool died = false;
    const be_status status = run_processes(r, &died, error);
    cli_progress_clear(&session->progress);
    BE_TRY(status);
    BE_TRY(be_journal_reload(&session->journal, error));
    BE_TRY(be_journal_fold(&session->journal, error));
    return died ? BE_OK : be_journal_add(&session->journal, "done", json_object(), error);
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
    runner r = {
        .session = session, .study = study, .segment = shmget(IPC_PRIVATE, sizeof *r.order, 0600)};
    r.order = r.segment < 0 ? NULL : shmat(r.segment, NULL, 0);
    const int cause = errno;
    /* It lasts while it is attached, and so ends with this process, however that ends. */
    shmctl(r.segment, IPC_RMID, NULL);
    if (!r.order || (intptr_t)r.order == -1)
        return BE_FAIL(error, BE_FAILED, "cannot share memory with the measuring processes: %s",
                       strerror(cause));
    const be_status status = run_ordered(&r, error);
    shmdt(r.order);
    return status;
}
