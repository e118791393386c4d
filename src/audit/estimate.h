/* What the files that estimate costs share. They are pure functions of the evidence. */
#ifndef BE_AUDIT_ESTIMATE_H
#define BE_AUDIT_ESTIMATE_H

#include "audit/prices.h"

#include <math.h>

typedef struct be_evidence {
    const be_trace *trace;
    const be_trace *serial; /* of a run with one OpenMP thread; may be NULL */
    be_prices prices;
    unsigned cpus;
    double wall_ns; /* of a run that was not watched */
} be_evidence;

/* In the watched run's time. */
typedef struct be_cost {
    double calls, ns;
    double saving_ns; /* NaN if it cannot be estimated */
    be_text remedy;
    double work_ns;           /* each thread's, or each region call's */
    double bytes, slow_bytes; /* the second were faulted in again, or copied pageable */
} be_cost;

/* What is known of each process beyond its record, by its index. */
typedef struct be_process_sums {
    double overhead_ns[BE_COST_KINDS];
    double slow_pages;  /* the page faults that its lines would explain */
    double children_ns; /* the lives of those that were watched to their end */
    double launch_ns;   /* in CUDA's launches while the GPU is idle */
    double hidden_ns;   /* the part of that which comes of synchronising */
    double launches, syncs;
    double exit_ns; /* from CUDA's last record until the process was gone */
    bool aside;     /* its parent has worked on meanwhile, and has outlived it */
} be_process_sums;

#define BE_SUMS_OF(sums, site) (&(sums)[(site)->process - 1])

/* Whether its main thread is busy for nearly all its life. */
static inline bool be_hardly_waits(const be_probe_process *process) {
    return 10 * (process->main_thread.cpu_ns + process->main_thread.queued_ns) >
           9 * process->main_thread.life_ns;
}

/* The part of its life for which it slept where the probe cannot see, and not for a child. */
static inline double be_unseen_ns(const be_trace *trace, const be_process_sums *sums,
                                  size_t index) {
    return fmax(0, be_trace_ns(trace, 0, trace->table->processes[index].delays[BE_UNSEEN_SLEEP]) -
                       sums[index].children_ns);
}

#endif
