/* The changes that `audit --try` has raced against a command as it is. */
#ifndef BE_STATS_CHANGES_H
#define BE_STATS_CHANGES_H

#include "stats/duels.h"

/* From the final race if the change was in that, and else from the first. Without a challenger if
 * it has no runs. */
be_duel be_change_duel(const be_study *study, int number);

/* The one to use: of those that were clearly faster in the final race, the first that is no worse
 * than the fastest. 0, the command as it is, if there is none. */
int be_best_change(const be_study *study);

#endif
