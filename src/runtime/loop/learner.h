/* Choosing the thread count for one class of sizes at one call site. It reads no clock, and learns
 * only from the calls that it is shown.
 *
 * It rests on one count, and now and then holds a trial: a few calls on that count, then a few on a
 * challenger. A challenger is not tried again until the loop has run for long enough to make up for
 * its last trial. So however bad the challengers are, they cost a bounded part of that time. */
#ifndef BE_RUNTIME_LOOP_LEARNER_H
#define BE_RUNTIME_LOOP_LEARNER_H

#include "base/base.h"

#include <breakeven/pool.h>

/* The counts are the powers of two, and the most that there are. */
enum { BE_WINDOW = 7, BE_THREAD_COUNTS = 13 };

_Static_assert(1 << (BE_THREAD_COUNTS - 1) == BE_POOL_MAX_THREADS, "each count has a trial cost");

/* One timed call. */
typedef struct be_timed_call {
    uint64_t count;
    int64_t start_ns, end_ns;
    unsigned threads, came; /* that were asked for, and that had a part in it */
    double work_ns;         /* an estimate of what one thread would have taken */
    unsigned calls;         /* that it stands for */
    bool has_pool;          /* it has been made already */
} be_timed_call;

/* Consecutive calls on one thread count, each with the gap before it. */
typedef struct be_window {
    unsigned count;
    double call_ns[BE_WINDOW], gap_ns[BE_WINDOW];
} be_window;

/* The calls since the thread count last changed. */
typedef struct be_streak {
    unsigned threads, calls;
    unsigned full_calls; /* since the workers have all come, or have had the time to */
    int64_t began_ns, full_ns;
    double least_ns; /* the quickest call */
} be_streak;

typedef enum be_learning { BE_RESTING, BE_MEASURING, BE_TRYING } be_learning;

/* Its times are scaled to `count` items. */
typedef struct be_learner {
    uint64_t count;
    unsigned most, threads, challenger;
    be_learning phase;
    be_streak streak;
    be_window own, trial;
    double call_ns, gap_ns; /* the medians on `threads`; 0: not known yet */
    double work_ns;
    double serial_ns; /* serial's time, with the gaps allowed for; 0: unknown */
    double trial_costs_ns[BE_THREAD_COUNTS];
    double settled_ns;      /* call_ns when the debts were last cancelled */
    uint64_t settled_calls; /* and the calls since */
    int64_t ended_ns;
    int odd_calls; /* in a row: too slow count up, and too fast down */
    unsigned losses, absences;
    bool needs_trial; /* the last trial, which is to be repeated */
    bool gaps_vary;   /* by more than a call could cost the caller afterwards */
    bool has_pool;
    double rested_ns; /* in calls between trials */
} be_learner;

/* From a first guess at the serial time. */
void be_learner_start(be_learner *learner, unsigned most, uint64_t count, double work_ns);

/* What a class has settled on, for a later run. Its times are for `count` items. */
typedef struct be_lesson {
    unsigned threads; /* 0: there is none */
    uint64_t count;
    double work_ns, call_ns;
} be_lesson;

be_lesson be_learner_lesson(const be_learner *learner);

/* After be_learner_start. It holds to the lesson for as long as the calls bear it out. */
void be_learner_resume(be_learner *learner, be_lesson lesson);

void be_learner_see(be_learner *learner, const be_timed_call *call);

static inline unsigned be_learner_threads(const be_learner *learner) {
    return learner->phase == BE_TRYING ? learner->challenger : learner->threads;
}

/* Whether it need not see every call: they are so short that timing them would show. */
bool be_learner_samples(const be_learner *learner);

#endif
