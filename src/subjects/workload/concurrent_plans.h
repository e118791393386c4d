/* One config in a race, with as many callers as the pattern has. Each has a plan on a dataset of
 * its own. */
#ifndef BE_SUBJECTS_WORKLOAD_CONCURRENT_PLANS_H
#define BE_SUBJECTS_WORKLOAD_CONCURRENT_PLANS_H
#include "subjects/workload/caller.h"
#include "subjects/workload/caller_threads.h"

typedef struct be_concurrent_plans {
    unsigned count;
    be_caller
        *callers; /* room for all, which the race gives. The first speaks for them in the records */
    be_timed *timed; /* the callers' own, if there is a team */
    be_concurrent_calls concurrent;
    be_timed together;
} be_concurrent_plans;

/* Without a team there is one dataset, and the calling thread is its caller. The rest are as their
 * namesakes for a be_caller. Close them in any case. */
void be_concurrent_plans_open(be_concurrent_plans *plans, be_caller_threads *team, be_dataset *data,
                              const be_config *config, be_timed *timed);
void be_concurrent_plans_close(be_concurrent_plans *plans);

/* With a team, the answers that are checked were computed while all were calling. */
void be_concurrent_plans_check(be_concurrent_plans *plans, be_timed *timed, bool thorough);
void be_concurrent_plans_follow(be_concurrent_plans *plans, be_pattern pattern, be_timed *timed);
be_measurement be_concurrent_plans_measurement(const be_concurrent_plans *plans);

#endif
