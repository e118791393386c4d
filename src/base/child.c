#include "base/child.h"

#include "base/clock.h"
#include "base/watch.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static const int64_t grace_ns = 2000000000; /* for an interrupted child to end its own children */

typedef struct mailbox {
    int64_t returned_ns;
    be_status status;
    be_error error;
    max_align_t reply[];
} mailbox;

static _Noreturn void be_the_child(const be_child *child, mailbox *box) {
    box->status = child->body(child->context, box->reply, &box->error);
    fflush(NULL);
    box->returned_ns = be_now_ns();
    _exit(0);
}

static be_status await(be_child *child, const be_watch *watch, pid_t pid, mailbox *box,
                       be_error *error) {
    const int arrived = be_watch_await(
        watch, pid,
        child->timeout_s ? be_now_ns() + child->timeout_s * INT64_C(1000000000) : INT64_MAX);
    child->interruption = arrived == SIGCHLD || arrived == BE_TIMED_OUT ? 0 : arrived;
    if (child->interruption) {
        kill(pid, arrived);
        be_watch_await(watch, pid, be_now_ns() + grace_ns);
    }
    kill(pid, SIGKILL);
    int how = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &how, 0));
    child->exit_ns = be_since_ns(box->returned_ns);
    child->died = box->returned_ns == 0;
    child->hung =
        child->died && (arrived == BE_TIMED_OUT || (WIFSIGNALED(how) && WTERMSIG(how) == SIGALRM));
    if (child->reply_bytes)
        memcpy(child->reply, box->reply, child->reply_bytes);
    if (!child->died) {
        *error = box->error;
        return box->status;
    }
    if (child->hung)
        return BE_FAIL(error, BE_FAILED, "hung, and was stopped");
    if (WIFSIGNALED(how) && WTERMSIG(how) == SIGKILL)
        return BE_FAIL(error, BE_FAILED, "was killed, perhaps for lack of memory");
    if (WIFSIGNALED(how))
        return BE_FAIL(error, BE_FAILED, "crashed (%s)", strsignal(WTERMSIG(how)));
    return BE_FAIL(error, BE_FAILED, "ended early with exit status %d", WEXITSTATUS(how));
}

be_status be_child_run(be_child *child, be_error *error) {
    const size_t bytes = sizeof(mailbox) + child->reply_bytes;
    mailbox *box = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (box == MAP_FAILED)
        return BE_NO_MEMORY(error);
    const be_watch watch = be_watch_begin(child->interruptible);
    const pid_t pid = be_watch_fork(&watch);
    if (pid == 0)
        be_the_child(child, box);
    const be_status status =
        pid < 0 ? BE_FAIL(error, BE_FAILED, "cannot start a process: %s", strerror(errno))
                : await(child, &watch, pid, box, error);
    be_watch_end(&watch);
    munmap(box, bytes);
    return status;
}
