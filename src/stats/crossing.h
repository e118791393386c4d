/* The break-even point: from which size a challenger wins and keeps winning. */
#ifndef BE_STATS_CROSSING_H
#define BE_STATS_CROSSING_H

#include "stats/duels.h"

typedef enum be_verdict { BE_UNCLEAR, BE_CROSSES, BE_ALWAYS, BE_NEVER } be_verdict;

extern const char *const be_verdict_names[4];

/* Neighbouring sizes at which neither of the two is faster. */
typedef struct be_close {
    uint64_t from, to; /* 0 if there are none */
    double within;     /* the two differ by at most this factor there */
    be_outcome above;  /* how the challenger does at the next size; tied if none was raced */
} be_close;

/* Sizes that do not apply are 0. */
typedef struct be_crossing {
    be_verdict verdict;
    uint64_t size;     /* the estimate */
    uint64_t low;      /* it lost here, twice if it crosses; 0 if it lost nowhere below */
    uint64_t high;     /* it won here, twice if it crosses */
    uint64_t until;    /* the last win, if the lead is gone again at larger sizes */
    bool withheld;     /* most duels were disturbed, so the verdict is unclear */
    uint64_t smallest; /* this and `largest` were calm, unless it is withheld */
    be_duel largest;
    bool disturbed_above; /* larger sizes were raced, and all of them disturbed */

    be_close close;
    size_t confirm_count;
    uint64_t confirm[8]; /* sizes that the verdict rests on, and that were raced only once */
} be_crossing;

be_crossing be_crossing_find(const be_duels *duels);

/* Whether the two run so close that `close` is the answer, and not one size. */
bool be_is_range(const be_crossing *crossing);

#endif
