/* The break-even point: from which size a challenger wins and keeps winning. */
#ifndef BE_ANALYSIS_CROSSING_H
#define BE_ANALYSIS_CROSSING_H

#include "results/measurement.h"

enum { BE_MAX_DUELS = 256 };

/* One race between the two. A second duel at the same size is the first one's confirmation. */
typedef struct be_duel {
    uint64_t size;
    be_interval ratio; /* the challenger's time over the baseline's, round by round */
    const be_measurement *baseline, *challenger;
    bool disturbed; /* then it counts for nothing */
} be_duel;

typedef struct be_duels {
    size_t count;
    be_duel at[BE_MAX_DUELS]; /* by size */
} be_duels;

typedef enum be_verdict { BE_UNCLEAR, BE_CROSSES, BE_ALWAYS, BE_NEVER } be_verdict;

extern const char *const be_verdict_names[4];

/* Sizes that do not apply are 0. */
typedef struct be_crossing {
    be_verdict verdict;
    uint64_t size;    /* the estimate */
    uint64_t low;     /* it lost here, twice if it crosses; 0 if it lost nowhere below */
    uint64_t high;    /* it won here, twice if it crosses */
    uint64_t until;   /* the last win, if the lead is gone again at larger sizes */
    uint64_t refine;  /* a new size that would narrow the interval */
    uint64_t confirm; /* a size that the verdict rests on, and that was raced only once */
} be_crossing;

/* Keeps the duels in order. A full list ignores it. */
void be_duels_add(be_duels *duels, be_duel duel);

/* Those that were not disturbed. */
be_duels be_duels_calm(const be_duels *duels);

be_crossing be_crossing_find(const be_duels *duels);

/* -1, 0 or 1: whether a ratio of times is clearly a loss, a tie or clearly a win. */
int be_ratio_side(be_interval ratio);

#endif
