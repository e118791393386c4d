#include "harness/process/keeper.h"

#include "harness/process/orphans.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct outcome {
    be_status status;
    be_error error;
    bool hung, keeps;
} outcome;

static bool has_children(void) {
    pid_t ended;
    while ((ended = waitpid(-1, NULL, WNOHANG)) > 0)
        continue;
    return ended == 0;
}

/* A script that stops a server may wait until it is gone, so the dead are reaped at once. */
static void keep_until_closed(be_pipes *pipes, int socket) {
    signal(SIGCHLD, SIG_IGN);
    while (recv(socket, &(char){0}, 1, MSG_DONTWAIT) < 0 && errno == EAGAIN)
        be_pipes_read(pipes, socket, INT32_MAX);
    signal(SIGCHLD, SIG_DFL);
}

/* SIGTERM says that the parent has ended. It is held back, and ends only the wait for the command.
 */
static _Noreturn void be_the_keeper(be_child *command, int socket) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    command->lingers = command->interruptible = true;
    outcome result = {0};
    result.status = be_child_start(command, &result.error);
    sigset_t held;
    sigemptyset(&held);
    sigaddset(&held, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &held, NULL);
    if (result.status == BE_OK)
        result.status = be_child_finish(command, &result.error);
    result.hung = command->hung;
    result.keeps = result.status == BE_OK && has_children();
    if (send(socket, &result, sizeof result, MSG_NOSIGNAL) > 0 && result.keeps)
        keep_until_closed(&command->pipes, socket);
    be_end_orphans();
    _exit(0);
}

be_status be_keeper_run(be_keeper *keeper, be_child *command, be_error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return BE_FAIL(error, BE_FAILED, "cannot make a socket: %s", strerror(errno));
    fflush(NULL);
    const pid_t pid = fork();
    if (pid == 0) {
        close(ends[0]);
        be_the_keeper(command, ends[1]);
    }
    outcome result = {0};
    result.status = BE_FAIL(&result.error, BE_FAILED, "cannot start a process: %s",
                            pid < 0 ? strerror(errno) : "it was killed");
    close(ends[1]);
    if (pid < 0) {
        close(ends[0]);
    } else {
        *keeper = (be_keeper){pid, ends[0]};
        (void)!TEMP_FAILURE_RETRY(recv(keeper->socket, &result, sizeof result, 0));
    }
    if (!result.keeps)
        be_keeper_end(keeper);
    command->hung = result.hung;
    *error = result.error;
    return result.status;
}

/* A later keeper has a copy of this socket, so closing it would not be enough. */
void be_keeper_end(be_keeper *keeper) {
    if (!keeper->pid)
        return;
    shutdown(keeper->socket, SHUT_RDWR);
    close(keeper->socket);
    TEMP_FAILURE_RETRY(waitpid(keeper->pid, NULL, 0));
    *keeper = (be_keeper){0};
}
