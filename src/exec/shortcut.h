/* A call that is one part on one stream, made with as few CUDA calls as can be.
 *
 * It can be replayed as a graph, and its kernels can work on mapped host memory and skip the
 * copies. Which is fastest depends on the kernel and the GPU, so each way is tried when a runner
 * opens. */
#ifndef BE_EXEC_SHORTCUT_H
#define BE_EXEC_SHORTCUT_H

#include "exec/pipeline.h"

typedef struct be_shortcut {
    be_route route;
    bool as_graph;
    void *graph; /* NULL: the calls are made one by one */
} be_shortcut;

/* Chooses among the ways to take this route, which has no stage. It may map the route's pinned
 * memory if that is set. The inputs must be in place, since the ways are run. */
be_status be_shortcut_open(be_shortcut *shortcut, be_runner *runner, be_route route,
                           be_error *error);

/* A graph of copies must not outlive the pinning of their memory: replaying it then crashes the
 * driver. So a shortcut is closed whenever that may change, and reopened afterwards. */
void be_shortcut_close(be_shortcut *shortcut, const be_runner *runner);
void be_shortcut_reopen(be_shortcut *shortcut, const be_runner *runner);

be_status be_shortcut_run(const be_shortcut *shortcut, be_runner *runner, be_error *error);

#endif
