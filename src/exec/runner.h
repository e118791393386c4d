/* Driving an executor: what is the same for all of them. */
#ifndef BE_EXEC_RUNNER_H
#define BE_EXEC_RUNNER_H

#include "exec/executor.h"

/* BE_UNAVAILABLE, with the reason, if the configuration cannot run this planned task. */
be_status be_runner_admit(const be_task *task, const be_config *config, be_error *error);

/* Close the runner whether or not this succeeds. */
be_status be_runner_open(be_runner *runner, be_task *task, const be_config *config,
                         be_error *error);
void be_runner_close(be_runner *runner);

/* Calls to run and profile go between these two. */
be_status be_runner_enter(be_runner *runner, be_error *error);
void be_runner_leave(be_runner *runner);

/* One call on poisoned output, checked against the reference. */
be_status be_runner_verify(be_runner *runner, be_error *error);

/* For executors: gives the runner a pool of its configuration, and counts it as a one-off cost. */
be_status be_runner_add_pool(be_runner *runner, be_error *error);

/* For executors: cuts the task into config.chunk items a part, or else into `parts`. */
be_status be_runner_split(be_runner *runner, uint64_t parts, be_error *error);

#endif
