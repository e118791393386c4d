#include "experiments/peers/seat.h"

#include "experiments/peers/serve.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static be_status receive(const be_seat *seat, be_reply *reply, be_error *error) {
    if (recv(seat->socket, reply, sizeof *reply, MSG_WAITALL) != sizeof *reply)
        return BE_FAIL(error, BE_FAILED, "its process ended unexpectedly");
    *error = reply->error;
    return reply->status;
}

static be_status resume(void *self, be_error *error) {
    (void)error;
    kill(((be_seat *)self)->pid, SIGCONT);
    return BE_OK;
}

static void stop(void *self) {
    const be_seat *seat = self;
    siginfo_t how;
    kill(seat->pid, SIGSTOP);
    waitid(P_PID, (id_t)seat->pid, &how, WSTOPPED | WEXITED | WNOWAIT);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_seat *seat = self;
    be_reply reply;
    send(seat->socket, &calls, sizeof calls, MSG_NOSIGNAL);
    BE_TRY(receive(seat, &reply, error));
    *elapsed_ns = reply.elapsed_ns;
    return BE_OK;
}

be_contender be_seat_open(be_seat *seat, be_rig *rig, const be_contest *contest,
                          const be_player *player) {
    be_contender contender = {
        .self = seat, .run = run, .enter = resume, .leave = stop, .self_timed = true};
    int ends[2] = {-1, -1};
    fflush(NULL);
    *seat = (be_seat){.pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork()
                                                                                           : -1};
    if (seat->pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        be_serve(ends[1], rig, contest, player);
        _exit(0);
    }
    if (seat->pid < 0)
        contender.status =
            BE_FAIL(&contender.error, BE_FAILED, "cannot start a process: %s", strerror(errno));
    seat->socket = ends[0];
    close(ends[1]);
    return contender;
}

void be_seat_await(be_seat *seat, be_contender *contender) {
    be_reply reply = {0};
    if (contender->status != BE_OK)
        return;
    contender->status = receive(seat, &reply, &contender->error);
    seat->pinned = reply.pinned;
    stop(seat);
}

void be_seat_close(const be_seat *seat) {
    close(seat->socket);
    if (seat->pid > 0) {
        kill(seat->pid, SIGKILL);
        waitpid(seat->pid, NULL, 0);
    }
}
