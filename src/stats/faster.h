/* The two rules by which times are compared: faster, and no worse. */
#ifndef BE_STATS_FASTER_H
#define BE_STATS_FASTER_H

#include "base/median.h"
#include "runtime/config.h"

/* A smaller lead can come from where the data lies. */
#define BE_FASTER_MARGIN 1.02
#define BE_NO_WORSE_MARGIN 1.05

typedef enum be_outcome { BE_SLOWER = -1, BE_TIED = 0, BE_FASTER = 1 } be_outcome;

/* For one time over another: it is faster or slower if the whole interval clears 1 by the margin.
 */
static inline be_outcome be_outcome_by(be_interval ratio, double margin) {
    return ratio.high * margin < 1 ? BE_FASTER : ratio.low > margin ? BE_SLOWER : BE_TIED;
}

static inline be_outcome be_outcome_of(be_interval ratio) {
    return be_outcome_by(ratio, BE_FASTER_MARGIN);
}

static inline bool be_is_no_worse(be_interval ratio) {
    return ratio.high <= BE_NO_WORSE_MARGIN;
}

/* Whether more samples would tell nothing new: one is faster, or each is no worse than the other.
 */
static inline bool be_is_settled(be_interval ratio) {
    return be_outcome_of(ratio) != BE_TIED ||
           (be_is_no_worse(ratio) && be_is_no_worse(be_inverse(ratio)));
}

/* Two medians without intervals tie if each is no worse than the other. */
static inline be_outcome be_outcome_of_medians(double ns, double other_ns) {
    return be_outcome_by(be_exactly(ns / other_ns), BE_NO_WORSE_MARGIN);
}

typedef struct be_timing {
    const be_config *config;
    double ns;
    const struct be_measurement *measured; /* may be NULL */
} be_timing;

/* Orders configs by what they occupy. The GPU counts for more than any number of threads. */
double be_resources(const be_config *config);

/* The index of the one to use, among at least one: of those whose median is no worse than the
 * fastest, the one that occupies least, and of those the fastest. */
size_t be_recommend(const be_timing *timings, size_t count);

#endif
