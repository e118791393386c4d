/* Starts, bounds and reaps a child process, so that a crash, a hang or a CUDA context ends with it.
 */
#ifndef BE_HARNESS_PROCESS_CHILD_H
#define BE_HARNESS_PROCESS_CHILD_H

#include "base/parse.h"
#include "harness/process/pipes.h"
#include "harness/process/watch.h"

#include <signal.h>
#include <sys/types.h>

typedef struct be_child {
    /* Runs in a fork. It can use CUDA only if the parent never has. Optional with a command. */
    be_status (*body)(void *context, void *reply, be_error *error);
    void *context;
    void *reply; /* what the body leaves here is copied back, even if it then crashes */
    size_t reply_bytes;
    /* If set, this then takes the process over, with no shell and no terminal. Whatever it starts
     * is ended with it, and a failure quotes the last line of its stderr. Ends with NULL. */
    char *const *command;
    int input, output; /* a command's files; 0: none, and a pipe */
    be_pipes pipes;
    const be_list *ok_statuses; /* a command's exit statuses that are no failure; NULL: only 0 */
    bool lingers; /* what a command leaves running stays, and its pipes are left open for that */
    double timeout_ns;  /* 0: none */
    be_watch *watch;    /* optional. A failure then names the callback */
    double callback_ns; /* the longest that one of those may take; 0: BE_CALLBACK_TIMEOUT_NS */
    bool interruptible; /* SIGINT, SIGTERM, SIGHUP and SIGQUIT go to the child, and then to the
                           caller */

    double elapsed_ns; /* out: from the fork until the process had ended */
    double exit_ns;    /* out: from the body's return until the process was gone */
    bool died;         /* out: the body never returned */
    bool hung;         /* out: it passed the timeout, or an alarm() of its own */
    bool stuck;        /* out: a callback passed its limit */
    int interruption;  /* out: the signal that the caller has yet to raise, or 0 */

    int exit_status;     /* out: a command's */
    bool left_processes; /* out: the command had started some that were still running */

    pid_t pid;
    int64_t start_ns;
    struct be_mailbox *mailbox;
} be_child;

/* The child is killed if its parent dies. */
be_status be_child_start(be_child *child, be_error *error);

/* Waits for a started child until its timeout. Returns the body's status and message, or BE_FAILED
 * and how the process ended; BE_UNAVAILABLE if there is no such command. */
be_status be_child_finish(be_child *child, be_error *error);

/* Both of the above. */
be_status be_child_run(be_child *child, be_error *error);

/* Of SIGINT, SIGTERM, SIGHUP and SIGQUIT, those that are not ignored. */
sigset_t be_ending_signals(void);

/* Stops a started child until it gets SIGCONT, and waits a bounded time for that to take hold. A
 * command's whole process group is stopped. */
void be_child_suspend(be_child *child);

#endif
