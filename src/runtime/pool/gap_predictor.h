/* Foreseeing the next call from the gaps between earlier ones. Workers can then sleep through most
 * of a regular pause, and still be spinning when it ends. */
#ifndef BE_RUNTIME_POOL_GAP_PREDICTOR_H
#define BE_RUNTIME_POOL_GAP_PREDICTOR_H

#include "base/base.h"

enum { BE_LONGEST_CYCLE = 4, BE_REMEMBERED_GAPS = 3 * BE_LONGEST_CYCLE };

/* Workers spin until spin_ns after a call's end, and again from rise_ns until give_up_ns. Those two
 * are 0 if no call is expected. */
typedef struct be_rest {
    int64_t spin_ns, rise_ns, give_up_ns;
} be_rest;

/* It starts as zeros. */
typedef struct be_gap_predictor {
    int64_t ended_ns;                      /* of the last call; 0: there was none */
    int64_t pauses_ns[BE_REMEMBERED_GAPS]; /* gaps too long to spin through, the latest first */
    int64_t short_ns[2]; /* the longest other gap since the last pause, and before that; 0: none */
    int64_t burst_began_ns,
        burst_cpu_ns;     /* the clock and the caller's CPU time when the last long gap ended */
    int64_t busy_spin_ns; /* the longest gap to spin through while the caller computes; else 0 */
    be_rest rest;
} be_gap_predictor;

/* Data in a sleeping worker's cache is slow to reach, which can triple the time of serial code
 * between two calls. So workers spin through gaps in which the caller computes, if those are not
 * far longer than the calls. Call this first, for a call that starts now and follows a long gap.
 * `cpu_ns` is the calling thread's CPU time. */
void be_gap_predictor_note_caller(be_gap_predictor *predictor, int64_t now_ns, int64_t cpu_ns);

/* Notes a call that starts now, and sets predictor->rest for the gap after it. Returns whether it
 * has followed the last one closely enough for workers to spin in between. */
bool be_gap_predictor_note(be_gap_predictor *predictor, int64_t now_ns, int64_t most_spin_ns);

#endif
