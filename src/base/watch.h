/* Waiting for a child process, for a deadline and for the signals that end a command, all at once.
 */
#ifndef BE_BASE_WATCH_H
#define BE_BASE_WATCH_H

#include "base/base.h"

#include <signal.h>

enum { BE_TIMED_OUT = -1 };

typedef struct be_watch {
    sigset_t awaited, before;
} be_watch;

/* Holds back SIGCHLD and, with endings, those of SIGINT, SIGTERM and SIGHUP that are not ignored.
 */
be_watch be_watch_begin(bool endings);
void be_watch_end(const be_watch *watch);

/* fork(), but the child has the mask from before the watch, and is killed if its parent dies. */
pid_t be_watch_fork(const be_watch *watch);

/* SIGCHLD once the process has ended, an ending signal that came first, or BE_TIMED_OUT. The
 * process is not reaped. */
int be_watch_await(const be_watch *watch, pid_t pid, int64_t deadline_ns);

#endif
