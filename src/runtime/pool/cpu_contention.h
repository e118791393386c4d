/* Whether a thread keeps losing its CPU to another. If that happens inside a range, the whole call
 * waits for the scheduler's next turn, which is milliseconds away. */
#ifndef BE_RUNTIME_POOL_CPU_CONTENTION_H
#define BE_RUNTIME_POOL_CPU_CONTENTION_H

#include "base/base.h"

#include <stdatomic.h>

/* A thread's running totals. */
typedef struct be_usage {
    int64_t at_ns, cpu_ns;
    long waits, preemptions;
} be_usage;

be_usage be_usage_read(int64_t now_ns);

/* Long enough for two of the scheduler's turns. */
enum { BE_CONTENTION_WINDOW_NS = 8000000 };

/* It starts as zeros, and belongs to one thread. */
typedef struct be_cpu_contention {
    be_usage last;
    int64_t slept_ns;
    long sleeps;
    int streak; /* of windows: contended ones count up from 1, and clear ones down from -1 */
} be_cpu_contention;

static inline bool be_cpu_contention_due(const be_cpu_contention *contention, int64_t now_ns) {
    return now_ns - contention->last.at_ns - contention->slept_ns >= BE_CONTENTION_WINDOW_NS;
}

/* be_futex_wait, with the sleep left out of the window. */
void be_cpu_contention_sleep(be_cpu_contention *contention, atomic_uint *word, unsigned seen,
                             unsigned bits, int64_t until_ns);

/* Ends a window. One in which the thread has waited for something else tells nothing. */
void be_cpu_contention_judge(be_cpu_contention *contention, be_usage now);

#endif
