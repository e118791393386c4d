#include "harness/process/child.h"

#include "base/clock.h"
#include "harness/process/orphans.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TIMED_OUT = -1 };

static const int64_t grace_ns = 2000000000; /* for an interrupted child to end its own children */

/* A thread that a plug-in has started may swallow the SIGCHLD, so no wait is longer than this. */
static const int64_t longest_wait_ns = 100000000;

typedef struct be_mailbox {
    int64_t returned_ns;
    be_status status;
    be_error error;
    max_align_t reply[];
} mailbox;

/* In a session of its own, so that whatever it starts can be ended with it, and so that it can
 * neither change the terminal nor be stopped by it. Its output goes into a pipe, since some
 * programs skip their work when that is /dev/null. */
static be_status become_command(const be_child *child, be_error *error) {
    setsid();
    signal(SIGXFSZ, SIG_DFL);
    dup2(child->input ? child->input : open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(child->output ? child->output : child->pipes.ends[BE_STDOUT][1], STDOUT_FILENO);
    dup2(child->pipes.ends[BE_STDERR][1], STDERR_FILENO);
    execvp(child->command[0], child->command);
    return BE_FAIL(error, errno == ENOENT ? BE_UNAVAILABLE : BE_FAILED, "cannot run %s: %s",
                   child->command[0], strerror(errno));
}

static _Noreturn void be_the_child(const be_child *child, pid_t parent) {
    mailbox *box = child->mailbox;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    if (child->body)
        box->status = child->body(child->context, box->reply, &box->error);
    if (child->command && box->status == BE_OK)
        box->status = become_command(child, &box->error);
    fflush(NULL);
    box->returned_ns = be_now_ns();
    _exit(0);
}

static void release(be_child *child) {
    munmap(child->mailbox, sizeof(mailbox) + child->reply_bytes);
    if (child->command && !child->lingers)
        be_pipes_close(&child->pipes, 0);
    child->pid = 0;
}

be_status be_child_start(be_child *child, be_error *error) {
    child->mailbox = mmap(NULL, sizeof(mailbox) + child->reply_bytes, PROT_READ | PROT_WRITE,
                          MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (child->mailbox == MAP_FAILED)
        return BE_NO_MEMORY(error);
    if (child->command && be_pipes_open(&child->pipes, error) != BE_OK) {
        release(child);
        return BE_FAILED;
    }
    fflush(NULL);
    const pid_t parent = getpid();
    child->start_ns = be_now_ns();
    child->pid = fork();
    if (child->pid == 0)
        be_the_child(child, parent);
    const int cause = errno;
    if (child->command)
        be_pipes_close(&child->pipes, 1);
    if (child->pid < 0) {
        release(child);
        return BE_FAIL(error, BE_FAILED, "cannot start a process: %s", strerror(cause));
    }

    return BE_OK;
}

sigset_t be_ending_signals(void) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t endings;
    sigemptyset(&endings);
    for (size_t i = 0; i < BE_COUNT(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&endings, signals[i]);
    }
    return endings;
}

/* Holds back SIGCHLD, and the ending signals if that is asked for. */
static sigset_t hold_signals(bool endings, sigset_t *before) {
    sigset_t held = be_ending_signals();
    if (!endings)
        sigemptyset(&held);
    sigaddset(&held, SIGCHLD);
    pthread_sigmask(SIG_BLOCK, &held, before);
    return held;
}

typedef struct vigil {
    unsigned beats;
    int64_t looked_ns, waited_ns;
} vigil;

static double callback_limit_ns(const be_child *child) {
    return child->callback_ns > 0 ? child->callback_ns : BE_CALLBACK_TIMEOUT_NS;
}

/* Time for which this process did not run either, as after Ctrl-Z, is not held against the child.
 */
static bool is_stuck(const be_child *child, vigil *seen) {
    const int64_t now_ns = be_now_ns();
    const unsigned beats = child->watch->beats;
    const bool same = beats == seen->beats && child->watch->callback != BE_IN_NONE;
    *seen =
        (vigil){beats, now_ns,
                same ? seen->waited_ns + BE_MIN(now_ns - seen->looked_ns, 2 * longest_wait_ns) : 0};
    return (double)seen->waited_ns > callback_limit_ns(child);
}

/* SIGCHLD once the process is in one of these states, a held signal that came first, or TIMED_OUT.
 */
static int await_with(const sigset_t *held, int signals, be_child *child, int states,
                      int64_t deadline_ns) {
    for (vigil seen = {0};;) {
        siginfo_t how = {0};
        if (waitid(P_PID, (id_t)child->pid, &how, states | WNOHANG | WNOWAIT) != 0 ||
            how.si_pid == child->pid)
            return SIGCHLD;
        const int64_t left_ns = BE_MIN(deadline_ns - be_now_ns(), longest_wait_ns);
        child->stuck = child->watch && is_stuck(child, &seen);
        if (left_ns <= 0 || child->stuck)
            return TIMED_OUT;
        if (child->command)
            be_pipes_read(&child->pipes, signals, left_ns);
        const int arrived =
            sigtimedwait(held, NULL, &(struct timespec){.tv_nsec = child->command ? 0 : left_ns});
        if (arrived > 0 && arrived != SIGCHLD)
            return arrived;
    }
}

static int await(const sigset_t *held, be_child *child, int states, int64_t deadline_ns) {
    const int signals = child->command ? signalfd(-1, held, SFD_CLOEXEC) : -1,
              arrived = await_with(held, signals, child, states, deadline_ns);
    if (signals >= 0)
        close(signals);
    return arrived;
}

/* What it has left running is by now the child of a subreaper, if this is one. Otherwise its group
 * has to do, which a daemon leaves. A writer that neither reaches must not keep the pipes open for
 * ever. */
static void end_command(be_child *child) {
    child->left_processes = !child->lingers && be_end_orphans();
    for (int reads = 0; reads < 64 && be_pipes_read(&child->pipes, -1, 0); reads++)
        continue;
}

static be_status outcome(const be_child *child, int how, be_error *error) {
    if (!child->died) {
        *error = child->mailbox->error;
        return child->mailbox->status;
    }
    const be_text callback = child->watch ? be_watch_text(child->watch) : (be_text){""};
    if (child->stuck)
        return BE_FAIL(error, BE_FAILED,
                       "%s did not return within %s, and was stopped; --timeout sets this limit",
                       callback.text, be_format_ns(callback_limit_ns(child)).text);
    if (child->hung)
        return BE_FAIL(error, BE_FAILED, "hung, and was stopped");
    if (child->command && WIFEXITED(how) &&
        (child->ok_statuses ? be_list_has(child->ok_statuses, (uint64_t)WEXITSTATUS(how))
                            : how == 0))
        return BE_OK;
    const be_text said =
        child->command ? be_pipes_said(&child->pipes, BE_STDERR, false) : (be_text){""};
    const be_text cause =
        !WIFSIGNALED(how) ? be_textf("ended %swith exit status %d", child->command ? "" : "early ",
                                     WEXITSTATUS(how))
        : WTERMSIG(how) == SIGKILL ? be_textf("was killed, perhaps for lack of memory")
                                   : be_textf("crashed (%s)", strsignal(WTERMSIG(how)));
    if (*callback.text)
        return BE_FAIL(error, BE_FAILED, "%s in %s%s", cause.text, callback.text,
                       WIFSIGNALED(how) && WTERMSIG(how) == SIGSEGV
                           ? "; it may have written outside a buffer"
                           : "");
    return BE_FAIL(error, BE_FAILED, "%s%s%s%s", child->command ? "it " : "", cause.text,
                   *said.text ? ": " : "", said.text);
}

be_status be_child_finish(be_child *child, be_error *error) {
    sigset_t before;
    const sigset_t held = hold_signals(child->interruptible, &before);
    const int arrived =
        await(&held, child, WEXITED,
              child->timeout_ns > 0 ? child->start_ns + (int64_t)child->timeout_ns : INT64_MAX);
    child->elapsed_ns = be_since_ns(child->start_ns);
    child->interruption = arrived == SIGCHLD || arrived == TIMED_OUT ? 0 : arrived;
    if (child->interruption && !child->command) {
        kill(child->pid, arrived);
        await(&held, child, WEXITED, be_now_ns() + grace_ns);
    }
    int reaper = 0;
    prctl(PR_GET_CHILD_SUBREAPER, &reaper);
    if (child->command && (!reaper || arrived != SIGCHLD))
        kill(-child->pid, SIGKILL);
    kill(child->pid, SIGKILL);
    int how = 0;
    TEMP_FAILURE_RETRY(waitpid(child->pid, &how, 0));
    child->exit_status = WEXITSTATUS(how);
    child->exit_ns = be_since_ns(child->mailbox->returned_ns);
    if (child->command)
        end_command(child);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    child->died = child->mailbox->returned_ns == 0;
    child->hung =
        child->died && !child->stuck &&
        (arrived == TIMED_OUT || (!child->command && WIFSIGNALED(how) && WTERMSIG(how) == SIGALRM));
    if (child->reply_bytes)
        memcpy(child->reply, child->mailbox->reply, child->reply_bytes);
    const be_status status = outcome(child, how, error);
    release(child);
    return status;
}

be_status be_child_run(be_child *child, be_error *error) {
    BE_TRY(be_child_start(child, error));
    return be_child_finish(child, error);
}

void be_child_suspend(be_child *child) {
    sigset_t before;
    const sigset_t held = hold_signals(false, &before);
    kill(child->command ? -child->pid : child->pid, SIGSTOP);
    await(&held, child, WSTOPPED | WEXITED, be_now_ns() + grace_ns);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}
