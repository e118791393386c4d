/* The one rule for which of two times is faster, and the choice that follows from it. */
#ifndef BE_STATS_FASTER_H
#define BE_STATS_FASTER_H

#include "records/measurement.h"

/* A smaller lead can come from where the data lies. */
#define BE_LEAST_MARGIN 1.02

/* How far apart two medians that come without an interval must be. */
#define BE_BARE_MARGIN 1.05

typedef enum be_outcome { BE_SLOWER = -1, BE_TIED = 0, BE_FASTER = 1 } be_outcome;

/* For a time over another: it is faster or slower if the whole interval clears 1 by the margin. */
static inline be_outcome be_outcome_by(be_interval ratio, double margin) {
    return ratio.high * margin < 1 ? BE_FASTER : ratio.low > margin ? BE_SLOWER : BE_TIED;
}

static inline be_outcome be_outcome_of(be_interval ratio) {
    return be_outcome_by(ratio, BE_LEAST_MARGIN);
}

static inline be_outcome be_outcome_of_medians(double ns, double other_ns) {
    return be_outcome_by(be_exactly(ns / other_ns), BE_BARE_MARGIN);
}

/* A config and its time, with the measurement if samples of one race are to be paired. */
typedef struct be_timing {
    const be_config *config;
    double ns;
    const be_measurement *measured;
} be_timing;

/* Orders configs by what they occupy. The GPU counts for more than any number of threads. */
double be_resources(const be_config *config);

/* The index of the one to use, among at least one: going down from the fastest until one is slower
 * than it, the one that occupies least. All but a lone thread must also come within a quarter of
 * the fastest. */
size_t be_recommend(const be_timing *timings, size_t count);

#endif
