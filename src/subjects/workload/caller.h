/* A plan and a pattern of calls, as something that the sampler can time. */
#ifndef BE_SUBJECTS_WORKLOAD_CALLER_H
#define BE_SUBJECTS_WORKLOAD_CALLER_H

#include "harness/timing/sampler.h"
#include "harness/timing/threads.h"
#include "subjects/workload/call_gap.h"

typedef struct be_caller {
    be_plan plan;
    be_config asked; /* the plan's differs if a profile picked it, or its chunk was enlarged */
    be_text picked;
    be_pattern pattern;
    be_threads foreign; /* in this sample */
    int64_t gap_cpu_ns; /* the CPU time that the pattern itself has taken */
    /* Under the fresh pattern: what writing and reading took in each round, for one call. */
    size_t rounds;
    double touch_calls;
    double touch_ns[BE_MAX_SAMPLES + 1];
    size_t phase_samples;
    double phase_ns[BE_PHASES][BE_MAX_SAMPLES];
} be_caller;

/* Opens the config on the dataset. Any failure is left in *timed. Close caller->plan in any case.
 */
void be_caller_open(be_caller *caller, be_dataset *data, const be_config *config, be_timed *timed);

/* Checks its answer: once, or several times if it is thorough and they are cheap. */
void be_caller_check(be_caller *caller, be_timed *timed, bool thorough);

/* Makes it ready to be sampled under this pattern, and forgets earlier samples. */
void be_caller_follow(be_caller *caller, be_pattern pattern, be_timed *timed);

/* A fresh sample is of a whole cycle. This keeps that, and takes from it what serial's caller spent
 * on writing and reading, which leaves the call and whatever it makes those two cost more. */
void be_caller_deduct(const be_caller *caller, const be_caller *serial, be_timed *timed);

/* Times its phases once it has been sampled, in calls of their own. */
void be_caller_time_phases(be_caller *caller, be_timed *timed);

/* All that the caller knows of its measurement, which is all but the label and the samples. */
be_measurement be_caller_measurement(const be_caller *caller);

#endif
