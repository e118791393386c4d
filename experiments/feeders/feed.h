/* Host threads that each launch jobs, in one of several ways. */
#ifndef BE_EXPERIMENTS_FEEDERS_FEED_H
#define BE_EXPERIMENTS_FEEDERS_FEED_H
#include "base/parse.h"
#include "experiments/feeders/records.h"
#include "harness/bench.h"
#include "subjects/workload/caller_threads.h"

enum { MOST_THREADS = 32, MOST_COUNTS = 8 };

/* The counts of threads to try, in rising order. */
be_list be_feeder_counts(const be_bench *bench);

static inline unsigned be_last_count(const be_list *counts) {
    return (unsigned)counts->values[counts->count - 1];
}

typedef struct be_feeders {
    be_caller_threads team;
    unsigned opened;
    struct be_feeder *all;
} be_feeders;

/* Each has a stream, and a polynomial of so many items. Close them whether or not this succeeds. */
be_status be_feeders_open(be_feeders *feeders, be_bench *bench, unsigned count, uint64_t items,
                          be_error *error);
void be_feeders_close(be_feeders *feeders);

typedef struct be_feed {
    be_feeders *feeders;
    int job, way;
    be_wait wait;
    be_concurrent_calls concurrent;
} be_feed;

/* So many of the feeders at work. The feed must stay where it is. */
be_timed be_feed_timed(be_feed *feed, unsigned threads);

/* One sample on poisoned output, after which each feeder's polynomial must be right. */
be_status be_feed_check(be_feed *feed, be_timed *timed, be_error *error);

be_measurer be_measure_queues;

#endif
