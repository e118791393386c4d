#include "harness/process/replicate.h"

#include "base/clock.h"
#include "harness/process/gpu_probe.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

/* The file that is running is started again, even if it has since been replaced. Under an emulator
 * that file is no program for the kernel, and BREAKEVEN_SELF names a script that runs it. */
static be_status become_measurer(void *context, void *reply, be_error *error) {
    (void)reply;
    const be_replication *study = context;
    size_t count = 0;
    while (study->words[count])
        count++;
    char *words[count + 2];
    words[0] = program_invocation_name;
    memcpy(words + 1, study->words, (count + 1) * sizeof *words);
    setenv(BE_ORDER_VARIABLE, be_textf("%d", study->order->segment).text, 1);
    fcntl(study->order->journal_file, F_SETFD, 0);
    fcntl(study->input_file, F_SETFD, 0);
    const char *launcher = getenv("BREAKEVEN_SELF");
    execv(launcher ? launcher : "/proc/self/exe", words);
    return BE_FAIL(error, BE_FAILED, "cannot start a process to measure in: %s", strerror(errno));
}

static void brief(const be_replication *study) {
    be_order *order = study->order;
    be_replica *replica = &order->replica;
    const unsigned to_come = replica->count - BE_MIN(replica->number, replica->count - 1);
    order->gpu = *study->gpu;
    order->has_gpu = study->gpu->api && !study->cpu_only;
    replica->started_ns = be_now_ns();
    order->deadline_ns = be_now_ns() - (int64_t)be_since_ns(replica->study_deadline_ns) / to_come;
    order->monitor.own_before_ns =
        (double)(be_clock_ns(CLOCK_PROCESS_CPUTIME_ID) + be_children_cpu_ns());
    order->monitor.queued_before_ns = order->monitor.last.queued_ns;
    order->activity = (be_text){""};
    order->watch.callback = BE_IN_NONE;
    order->returned = false;
    replica->again = to_come > 1;
}

/* Runs one process, and journals its failure. */
static be_status run_process(be_replication *study, be_child *child, be_error *error) {
    be_order *order = study->order;
    brief(study);
    *child = (be_child){.body = become_measurer,
                        .context = study,
                        .interruptible = true,
                        .watch = &order->watch,
                        .callback_ns = study->callback_ns};
    be_error cause;
    be_status status = be_child_run(child, &cause);
    if (order->returned)
        status = order->status, cause = order->error;
    child->died &= !order->returned;
    child->hung &= child->died && order->has_gpu;
    study->interruption = child->interruption;
    if (child->hung || order->gpu_hung)
        be_gpu_give_up(study->gpu);
    if (status == BE_OK || child->interruption)
        return BE_OK;
    if (order->unwritable)
        return BE_FAIL(error, BE_FAILED, "%s", cause.message);
    order->replica.again = false;
    BE_TRY(be_journal_reload(study->journal, error));
    const char *name = be_journal_study(study->journal)->name;
    return be_journal_note(study->journal, status,
                           child->died && *order->activity.text ? order->activity.text : name,
                           child->hung ? study->gpu->absence.text : cause.message, error);
}

be_status be_replicate(be_replication *study, be_error *error) {
    be_order *order = study->order;
    be_replica *replica = &order->replica;
    order->journal_path = study->journal->path;
    order->journal_file = study->journal->file;
    order->journal_start = study->searches ? study->journal->study_start : 0;
    *replica = (be_replica){.count = study->count,
                            .first_id = be_next_process(be_journal_study(study->journal)),
                            .study_deadline_ns = be_now_ns() + (int64_t)study->budget_ns};
    do {
        be_child child;
        BE_TRY(run_process(study, &child, error));
        /* The first process has work that the others lack, so the second foretells the rest. */
        if (replica->again && replica->number == 1 && !study->searches &&
            child.elapsed_ns > study->budget_ns / replica->count)
            study->foresee(order, child.elapsed_ns * (replica->count - 2));
        replica->number++;
        study->died = child.died || replica->crashed;
        /* Where CUDA took a process with it, the CPU's part can still be had. */
        if (child.hung && (study->outlives_crash || be_journal_study(study->journal)->count == 0)) {
            replica->study_deadline_ns = be_now_ns() + (int64_t)study->budget_ns;
            replica->first_id += replica->number;
            replica->number = 0;
            replica->again = true;
        } else if (child.died && study->outlives_crash && !replica->crashed) {
            replica->crashed = replica->again = true;
        }
    } while (replica->again && !study->interruption);
    return BE_OK;
}
