/* Two configs compared at each size that they were raced at. */
#ifndef BE_STATS_DUELS_H
#define BE_STATS_DUELS_H

#include "records/results.h"
#include "stats/faster.h"

enum { BE_MAX_DUELS = 256 };

/* One race between the two. A second duel at the same size is the first one's confirmation. */
typedef struct be_duel {
    uint64_t size;
    be_interval ratio; /* the challenger's cycle over the baseline's, round by round */
    const be_measurement *baseline, *challenger;
    bool disturbed;     /* then it counts for nothing */
    unsigned processes; /* that measured both */
} be_duel;

/* Of two measurements of one race. */
be_duel be_duel_of(const be_measurement *baseline, const be_measurement *challenger);

/* The same, but never disturbed in a study that allows noise. */
be_duel be_duel_in(const be_study *study, const be_measurement *baseline,
                   const be_measurement *challenger);

/* The ratio of the calls alone, without what the caller does around them. */
double be_call_ratio(const be_duel *duel);

/* After how many calls the challenger's lead has paid for its one-off costs; 0 without a lead. */
double be_calls_to_repay(const be_duel *duel, double one_off_ns);

typedef struct be_duels {
    size_t count;
    be_duel at[BE_MAX_DUELS]; /* by size */
} be_duels;

/* Keeps the duels in order. A full list ignores it. */
void be_duels_add(be_duels *duels, be_duel duel);

/* Leaves only those between two sizes, both included. */
void be_duels_keep(be_duels *duels, uint64_t from, uint64_t to);

/* What all the undisturbed duels at one size amount to. */
typedef struct be_point {
    uint64_t size;
    double log_ratio;
    be_outcome side;
    int duels, clear; /* how many there were, and how many of them were clearly on that side */
    bool won, lost;   /* in some duel, by the least margin */
    bool searched;    /* its side has been put to the test, if a neighbour's differs */
    double widest;    /* the largest factor by which the two may differ */
} be_point;

typedef struct be_points {
    int count;
    be_point at[BE_MAX_DUELS];
} be_points;

void be_points_of(const be_duels *duels, be_points *points);

/* Going down from a point at which the challenger is ahead: the size at which the medians cross, on
 * logarithmic axes. The smallest size if they never do. */
uint64_t be_points_cross(const be_points *points, int ahead);

#endif
