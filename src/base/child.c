#include "base/child.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct mailbox {
    int64_t returned_ns;
    be_status status;
    be_error error;
    max_align_t reply[];
} mailbox;

static _Noreturn void be_the_child(const be_child *child, mailbox *box, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != parent)
        _exit(1);
    box->status = child->body(child->context, box->reply, &box->error);
    fflush(NULL);
    box->returned_ns = be_now_ns();
    _exit(0);
}

/* The child holds the pipe's other end, so the pipe hangs up when it ends. */
static bool ends_in_time(int lifeline, int timeout_s) {
    struct pollfd watch = {.fd = lifeline};
    return timeout_s == 0 || TEMP_FAILURE_RETRY(poll(&watch, 1, timeout_s * 1000)) != 0;
}

static be_status await(be_child *child, pid_t pid, int lifeline, mailbox *box, be_error *error) {
    const bool in_time = ends_in_time(lifeline, child->timeout_s);
    if (!in_time)
        kill(pid, SIGKILL);
    int how = 0;
    TEMP_FAILURE_RETRY(waitpid(pid, &how, 0));
    child->exit_ns = be_since_ns(box->returned_ns);
    child->died = box->returned_ns == 0;
    if (child->reply_bytes)
        memcpy(child->reply, box->reply, child->reply_bytes);
    if (!child->died) {
        *error = box->error;
        return box->status;
    }
    if (!in_time)
        return BE_FAIL(error, BE_FAILED, "hung, and was stopped after %d s", child->timeout_s);
    if (WIFSIGNALED(how))
        return BE_FAIL(error, BE_FAILED, "crashed (%s)", strsignal(WTERMSIG(how)));
    return BE_FAIL(error, BE_FAILED, "ended early with exit status %d", WEXITSTATUS(how));
}

static be_status fork_and_await(be_child *child, mailbox *box, be_error *error) {
    int lifeline[2];
    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot open a pipe: %s", strerror(errno));
    fflush(NULL);
    const pid_t parent = getpid(), pid = fork();
    if (pid == 0)
        be_the_child(child, box, parent);
    const int cause = errno;
    close(lifeline[1]);
    const be_status status =
        pid < 0 ? BE_FAIL(error, BE_FAILED, "cannot start a process: %s", strerror(cause))
                : await(child, pid, lifeline[0], box, error);
    close(lifeline[0]);
    return status;
}

be_status be_child_run(be_child *child, be_error *error) {
    const size_t bytes = sizeof(mailbox) + child->reply_bytes;
    mailbox *box = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (box == MAP_FAILED)
        return BE_NO_MEMORY(error);
    const be_status status = fork_and_await(child, box, error);
    munmap(box, bytes);
    return status;
}
