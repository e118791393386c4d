/* Runs a function in a forked process, so that a crash, a hang or a CUDA context ends with it. */
#ifndef BE_BASE_CHILD_H
#define BE_BASE_CHILD_H

#include "base/base.h"

typedef struct be_child {
    be_status (*body)(void *context, void *reply, be_error *error);
    void *context;
    void *reply; /* what the body leaves here is copied back, even if it then crashes */
    size_t reply_bytes;
    int timeout_s;      /* 0: none */
    bool interruptible; /* SIGINT, SIGTERM and SIGHUP go to the child, and then to the caller */

    double exit_ns;   /* out: from the body's return until the process was gone */
    bool died;        /* out: the body never returned */
    bool hung;        /* out: it passed the timeout, or an alarm() of its own */
    int interruption; /* out: the signal that the caller has yet to raise, or 0 */
} be_child;

/* Returns the body's status and message, or BE_FAILED and how the process ended. The child is
 * killed if its parent dies. It can use CUDA only if the parent never has. */
be_status be_child_run(be_child *child, be_error *error);

#endif
