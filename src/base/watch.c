#include "base/watch.h"

#include "base/clock.h"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A thread that a plug-in has started may swallow the SIGCHLD, so no wait is longer than this. */
static const int64_t longest_wait_ns = 100000000;

be_watch be_watch_begin(bool endings) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    be_watch watch;
    sigemptyset(&watch.awaited);
    sigaddset(&watch.awaited, SIGCHLD);
    for (size_t i = 0; endings && i < BE_COUNT(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&watch.awaited, signals[i]);
    }
    pthread_sigmask(SIG_BLOCK, &watch.awaited, &watch.before);
    return watch;
}

void be_watch_end(const be_watch *watch) {
    pthread_sigmask(SIG_SETMASK, &watch->before, NULL);
}

pid_t be_watch_fork(const be_watch *watch) {
    fflush(NULL);
    const pid_t parent = getpid(), pid = fork();
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() != parent)
            _exit(1);
        be_watch_end(watch);
    }
    return pid;
}

int be_watch_await(const be_watch *watch, pid_t pid, int64_t deadline_ns) {
    for (;;) {
        const int64_t left_ns = deadline_ns - be_now_ns();
        const struct timespec wait = {.tv_nsec = BE_MAX(0, BE_MIN(left_ns, longest_wait_ns))};
        const int arrived = sigtimedwait(&watch->awaited, NULL, &wait);
        if (arrived > 0 && arrived != SIGCHLD)
            return arrived;
        siginfo_t how = {0};
        if (waitid(P_PID, (id_t)pid, &how, WEXITED | WNOHANG | WNOWAIT) != 0 || how.si_pid == pid)
            return SIGCHLD;
        if (left_ns <= 0)
            return BE_TIMED_OUT;
    }
}
