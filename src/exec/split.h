/* A task's units cut into parts, and running those parts on the CPU. */
#ifndef BE_EXEC_SPLIT_H
#define BE_EXEC_SPLIT_H

#include "exec/task.h"

#include <string.h>

typedef struct be_split {
    unsigned parts;   /* none is empty, so there may be fewer than were asked for */
    uint64_t *bounds; /* parts + 1 of them */
} be_split;

/* Cuts into near-equal parts, at most BE_MAX_PARTS. */
be_status be_split_make(be_split *split, const be_job *job, uint64_t parts, be_error *error);
void be_split_free(be_split *split);

static inline void be_run_part(const be_task *task, const be_split *split, unsigned pass,
                               unsigned part) {
    if (part >= split->parts)
        return;
    task->workload->range(&(be_range){.job = &task->job,
                                      .buffers = task->job.buffers,
                                      .begin = split->bounds[part],
                                      .end = split->bounds[part + 1],
                                      .pass = pass,
                                      .partial = task->partials[part].bytes});
}

/* In the order of the parts, whoever ran them: that is what makes a result repeat bit for bit. */
static inline void be_merge_parts(be_task *task, const be_split *split,
                                  const be_partial *partials) {
    if (!task->workload->merge)
        return;
    memset(task->result.bytes, 0, sizeof task->result.bytes);
    for (unsigned part = 0; part < split->parts; part++)
        task->workload->merge(task->result.bytes, partials[part].bytes);
}

/* The whole task as one part, on the calling thread. */
static inline void be_run_whole(be_task *task) {
    uint64_t bounds[] = {0, task->job.units};
    const be_split whole = {.parts = task->job.units > 0, .bounds = bounds};
    for (unsigned pass = 0; pass < task->workload->passes; pass++)
        be_run_part(task, &whole, pass, 0);
    be_merge_parts(task, &whole, task->partials);
}

#endif
