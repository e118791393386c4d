/* How long a call of one class of sizes would take on one thread. It holds still through noise, so
 * that calls keep their threads. */
#ifndef BE_RUNTIME_LOOP_ESTIMATE_H
#define BE_RUNTIME_LOOP_ESTIMATE_H

#include "base/base.h"

typedef struct be_estimate {
    double work_ns;
    /* What parallel calls make of that same work; 0: not known yet. They can be several times off,
     * so they are only held against each other. */
    double parallel_ns;
    double odd_ns; /* the last sample, if it did not fit. It counts once the next one agrees */
} be_estimate;

/* A first call has cold caches. So it counts as odd, and the next call is timed too. */
static inline be_estimate be_estimate_from(double work_ns) {
    return (be_estimate){work_ns, work_ns, work_ns};
}

void be_estimate_note(be_estimate *estimate, double work_ns, bool parallel);

/* The work of a call on the pool. The pool's figure includes every thread's overhead, which is most
 * of a short call. The pace of the caller's first range has none, but misses uneven work. */
double be_parallel_work_ns(double pools_ns, unsigned threads, double callers_ns);

#endif
