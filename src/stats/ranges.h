/* Which of several configs is best from which size. */
#ifndef BE_STATS_RANGES_H
#define BE_STATS_RANGES_H

#include "records/results.h"

enum { BE_MOST_RANGES = 32 };

typedef struct be_best_range {
    uint64_t from;              /* the first range starts at the smallest size */
    const be_measurement *best; /* one of that config's measurements, within the range */
} be_best_range;

typedef struct be_ranges {
    size_t count;
    be_best_range at[BE_MOST_RANGES];
} be_ranges;

/* A config keeps its range until another is faster, so noise among equals starts no new one.
 * `among` says by number which configs count; NULL stands for all. */
void be_ranges_find(const be_study *study, const bool *among, be_ranges *ranges);

/* Where one range gives way to the next: a crossing of their configs, somewhere in the two. */
typedef struct be_boundary {
    be_pair pair;
    uint64_t from, to;
} be_boundary;

/* That at the start of this range, which is not the first. */
be_boundary be_boundary_at(const be_ranges *ranges, size_t index);

/* Orders by level, and equal levels by label, so that no answer depends on how configs are
 * listed. */
bool be_is_ahead(const be_measurement *a, const be_measurement *b);

#endif
