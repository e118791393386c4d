/* Running a plan on a dataset: what a program does around its calls, and the check after them. */
#ifndef BE_SUBJECTS_WORKLOAD_DRIVE_H
#define BE_SUBJECTS_WORKLOAD_DRIVE_H

#include "harness/process/watch.h"
#include "subjects/workload/dataset.h"

/* The config that runs for this one: a tuning's pick, if it needs a profile. BE_UNAVAILABLE, with
 * the reason, if that cannot run on the dataset, which need only be laid out. */
be_status be_drive_admit(be_dataset *data, const be_config *asked, be_config *config,
                         be_error *error);

/* Close the plan whether or not this succeeds. */
be_status be_drive_open(be_plan *plan, be_dataset *data, const be_config *asked, be_error *error);

/* Whether its calls run threads that are not breakeven's. */
static inline bool be_drive_has_foreign_threads(const be_plan *plan) {
    return plan->executor->traits & BE_FOREIGN_THREADS || be_dataset_of(plan)->threaded;
}

/* Calls go between these two. The first puts the data where the plan wants it, and places the
 * caller. After the second the caller has its mask back, and no thread spins. */
be_status be_drive_enter(be_plan *plan, be_error *error);
void be_drive_leave(be_plan *plan);

/* Starts the limit on a plug-in's time afresh, as be_drive_enter does. */
static inline void be_drive_watch(const be_plan *plan) {
    be_watch_enter(plan->executor->traits & BE_NEEDS_GPU ? BE_IN_ENQUEUE : BE_IN_RANGE,
                   plan->storage->job.size);
}

/* The very call that a user's program makes. */
static inline be_status be_drive_call(be_plan *plan, be_error *error) {
    be_storage *storage = plan->storage;
    return be_plan_run(plan,
                       plan->buffers == plan->device_buffers ? storage->mirror.buffers
                                                             : storage->job.buffers,
                       storage->job.result, error);
}

/* Undoes what calls have done in place, wherever the plan has its data. */
be_status be_drive_restore(be_plan *plan, be_error *error);

/* One call with clocks inside. In a process of its own, and checked there, if it needs that. */
be_status be_drive_phases(be_plan *plan, be_phases *phases, be_error *error);

/* Before and after calls whose last answer is to be checked against the reference. */
be_status be_drive_spoil(be_plan *plan, be_error *error);
be_status be_drive_judge(be_plan *plan, be_error *error);

/* One call on poisoned output, checked against the reference. */
be_status be_drive_verify(be_plan *plan, be_error *error);

#endif
