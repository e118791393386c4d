/* Whether following the thresholds of --expect costs too much at some size. */
#ifndef BE_STATS_GATE_H
#define BE_STATS_GATE_H

#include "records/between.h"

/* From the least to the most serious. */
typedef enum be_gate_verdict { BE_GATE_HOLDS, BE_GATE_UNDECIDED, BE_GATE_STALE } be_gate_verdict;

/* The worst case that was found. */
typedef struct be_gate {
    be_gate_verdict verdict;
    uint64_t size;
    int expected, best;
    be_interval cost; /* the one's time over the other's; infinite if it has dropped out */
} be_gate;

/* Of the expected one against another in its race. */
be_gate be_gate_against(const be_study *study, const be_measurement *expected,
                        const be_measurement *other);

/* Over all the sizes of a study that has one size. */
be_gate be_gate_of(const be_study *study);

#endif
