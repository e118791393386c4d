/* A call that is made with as few CUDA calls as can be.
 *
 * It can be replayed as a graph. The kernels of a small one can work on mapped host memory and skip
 * the copies. Or kernels can make the copies, which spares the hand-overs to a copy engine and
 * back. Which is fastest depends on the kernel and the GPU, so a plan's first calls try them,
 * unless its config says how to launch. */
#ifndef BE_RUNTIME_GPU_SHORTCUT_H
#define BE_RUNTIME_GPU_SHORTCUT_H
#include "runtime/gpu/pipeline.h"
#include "runtime/trial.h"

typedef struct be_method {
    bool mapped, by_kernel;
    unsigned replayed; /* the steps that its graph holds; the others are called around it */
    void *graph;       /* NULL: the calls are made one by one */
} be_method;

typedef struct be_shortcut {
    struct be_shortcut *next; /* on the same storage */
    be_route route;
    be_method methods[BE_MOST_METHODS]; /* the first is the plain route */
    be_trial trial;
    bool called, spins;
    void *buffers[BE_MAX_BUFFERS]; /* those that the graphs were recorded for */
    void *mapped[BE_MAX_BUFFERS];  /* what the kernels get if nothing is copied */
    unsigned calls_to_record;      /* more calls on the same buffers, before a graph is worth it */
    void *signal; /* NULL, or the word that a graph with copies by kernels clears at its end */
} be_shortcut;

/* The route has no stage. The shortcut starts as zeros. */
void be_shortcut_open(be_shortcut *shortcut, be_plan *plan, be_route route);
void be_shortcut_close(be_shortcut *shortcut, const be_plan *plan);

/* Call it before the buffers lose their page-locking, which a graph of copies must not outlive. The
 * plans record theirs again. */
void be_shortcuts_drop_graphs(const be_storage *storage);

be_status be_shortcut_run(be_shortcut *shortcut, be_plan *plan, be_error *error);

/* That of the method in use. */
be_route be_shortcut_route(const be_shortcut *shortcut);

#endif
