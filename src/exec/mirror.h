/* A task's memory as the GPU sees it: the device copy, and whether the host's is pinned. */
#ifndef BE_EXEC_MIRROR_H
#define BE_EXEC_MIRROR_H

#include "exec/task.h"

/* Whether the task can run on this rig's GPU. It needs only a planned task, and no context. */
be_status be_mirror_admit(const be_task *task, be_error *error);

/* Starts the GPU with this many streams, and allocates the device copy if there is none yet. */
be_status be_mirror_open(be_task *task, unsigned streams, be_error *error);
void be_mirror_close(be_task *task);

/* Only the allocation, which be_mirror_open then leaves out. */
be_status be_mirror_allocate(be_task *task, be_error *error);

/* Pins or unpins the inputs and outputs where they lie, so that no second copy is needed. */
be_status be_mirror_pin(be_task *task, bool pinned, be_error *error);

/* Allocates the staging memory if there is none yet. Its size must depend on the task alone. */
be_status be_mirror_add_staging(be_task *task, size_t bytes, be_error *error);

/* Spoils the device copy, inputs included, so that a copy left out is noticed. */
be_status be_mirror_poison(be_task *task, be_error *error);

static inline void *be_mirror_workspace(const be_task *task, unsigned stream) {
    return task->mirror.memory + task->device_bytes + (size_t)stream * BE_WORKSPACE_BYTES;
}

#endif
