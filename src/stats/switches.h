/* Along one size: which alternative to use from where, and how sure each switch is. */
#ifndef BE_STATS_SWITCHES_H
#define BE_STATS_SWITCHES_H

#include "stats/crossing.h"
#include "stats/ranges.h"

/* Within this factor of each other, the choice between two hardly matters. */
#define BE_HARDLY_MATTERS 1.1

typedef struct be_switch {
    uint64_t from;
    int number;
    /* All but the first: against the one before. Without a largest duel, they never met. */
    be_crossing crossing;
    uint64_t close_from, close_to; /* where the choice hardly matters; 0 if nowhere */
} be_switch;

typedef struct be_switches {
    size_t count;
    be_switch at[BE_MOST_RANGES];
} be_switches;

void be_switches_find(const be_study *slice, be_switches *switches);

/* Whether the study supports advice. If not, the error says why. */
be_status be_check_advisable(const be_study *study, be_error *error);

#endif
