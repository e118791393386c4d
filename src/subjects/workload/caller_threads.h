/* Host threads that call at once, each with its own share of the CPUs and its own streams. */
#ifndef BE_SUBJECTS_WORKLOAD_CALLER_THREADS_H
#define BE_SUBJECTS_WORKLOAD_CALLER_THREADS_H
#include "harness/timing/sampler.h"
#include "runtime/storage.h"
#include "stats/latency.h"

typedef struct be_caller_threads {
    unsigned count;
    be_rig *whole;
    be_pool *threads; /* member 0 is the calling thread */
    struct be_member *members;
} be_caller_threads;

/* Close it whether or not this succeeds, and after every plan on its rigs. */
be_status be_caller_threads_open(be_caller_threads *team, be_rig *whole, unsigned count,
                                 be_error *error);
void be_caller_threads_close(be_caller_threads *team);

be_rig *be_caller_threads_rig(const be_caller_threads *team, unsigned index);

typedef be_status be_member_fn(void *context, unsigned member, be_error *error);

/* Calls it for the first `count` members at once, each on its own thread. Returns the first
 * failure. */
be_status be_caller_threads_each(be_caller_threads *team, unsigned count, be_member_fn *fn,
                                 void *context, be_error *error);

/* Some of a team, calling the same thing. A sample is the mean time of one member's call while all
 * of them are calling, so that they make `callers` calls in that time. */
typedef struct be_concurrent_calls {
    be_caller_threads *team;
    unsigned callers;
    unsigned threads; /* that each keeps busy, itself included; 0 stands for 1 */
    unsigned jobs;    /* that a step finishes, each of which takes all of it; 0 stands for 1 */
    void *context;
    /* As be_timed's run, enter and leave. The last two are optional. */
    be_status (*step)(void *context, unsigned member, uint64_t steps, double *elapsed_ns,
                      be_error *error);
    be_member_fn *enter, *leave;
    bool self_timed;
    /* Keeps each on one CPU of its share. Two on one CPU could each fit their window into a time
     * slice, and would seem to have run at once. */
    bool binds;

    be_latencies latencies; /* out: of all its samples */
    double cpu_ns;          /* out: what a call took, summed over its samples */
} be_concurrent_calls;

/* One sample, between the members' enter and leave. */
be_status be_concurrent_calls_sample(be_concurrent_calls *concurrent, double *call_ns,
                                     be_error *error);

be_timed be_concurrent_calls_timed(be_concurrent_calls *concurrent);

/* Gives a measurement its callers and the times of their single calls. */
void be_concurrent_calls_describe(const be_concurrent_calls *concurrent,
                                  be_measurement *measurement);

#endif
