/* What an executor's first call in a new process costs beyond a later one. A runtime such as oneTBB
 * starts its threads only then, and in a race it has usually done so already. */
#ifndef BE_SUBJECTS_WORKLOAD_FIRST_CALLS_H
#define BE_SUBJECTS_WORKLOAD_FIRST_CALLS_H

#include "harness/bench.h"

/* Records that among the study's facts, for each config on the CPU, unless it is there. This
 * process must not have run any of them. */
be_status be_time_first_calls(be_bench *bench, const be_config *configs, size_t count,
                              be_error *error);

/* Puts it among the measurement's one-off costs, if the study has it. */
void be_add_first_call(const be_study *study, be_measurement *m);

#endif
