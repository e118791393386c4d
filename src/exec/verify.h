/* Checking a task's answer, off the clock. */
#ifndef BE_EXEC_VERIFY_H
#define BE_EXEC_VERIFY_H

#include "exec/task.h"

/* Spoils everything on the host that a run must write, so that no earlier answer can pass. A
 * workload without a check first gets its serial reference here, which can fail. */
be_status be_task_poison(be_task *task, be_error *error);

/* Judges what a run has written since be_task_poison: BE_OK or BE_WRONG. */
be_status be_task_verify(be_task *task, be_error *error);

#endif
