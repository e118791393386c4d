/* Which of a command's combinations has won. The best of many noisy times flatters itself, so the
 * best few of the search are run again, and only those new runs decide. */
#ifndef BE_STATS_WINNER_H
#define BE_STATS_WINNER_H

#include "records/results.h"
#include "records/space.h"

enum { BE_MOST_FINALISTS = 6 };

/* Marks by number those that are to be run again, and returns how many they are. The runner-up is
 * always among them, and so is the one that would be recommended. */
size_t be_mark_finalists(const be_study *study, bool *finalists);

/* Whether more runs could not change the search's outcome: the runner-up is further behind than one
 * process can be off, or no figure ever varies. */
bool be_is_won_clearly(const be_study *study);

/* The one to use: of the finalists if they have run, and else of the search. NULL if nothing was
 * measured. */
const be_measurement *be_winner(const be_study *study);

/* Whether this one, of the winner's race, is no worse than the winner or cannot be told from it. */
bool be_ties_with(const be_measurement *winner, const be_measurement *other);

/* Whether it has the winner's knobs, whatever its counts. */
bool be_has_knobs_of(const json_t *space, const be_measurement *m, const be_measurement *winner);

/* Whether the winner was tried at other thread counts, and each gave the same figure and kept as
 * many CPUs busy. */
bool be_ignores_threads(const be_study *study, const json_t *space, const be_measurement *winner);

/* The least time of a combination in the search, or 0. A disturbance can only add to a time. */
double be_least_in_search(const be_study *study, int number);

#endif
