/* From a sweep's measurements to its comparisons. */
#ifndef BE_ANALYSIS_PAIRS_H
#define BE_ANALYSIS_PAIRS_H

#include "analysis/crossing.h"
#include "results/results.h"

enum { BE_MAX_ENTRANTS = 128 };

/* An entrant's first measurement, or NULL. */
const be_measurement *be_entrant_first(const be_study *study, int entrant);

/* Whether a measurement lies on its entrant's curve, and is not a by-product of a comparison. */
bool be_on_curve(const be_measurement *measurement);

/* Every entrant against serial, and each GPU entrant against the best CPU choice too. */
size_t be_pairs_list(const be_study *study, be_pair pairs[2 * BE_MAX_ENTRANTS]);

void be_pair_duels(const be_study *study, be_pair pair, be_duels *duels);

/* Two measurements of one race. */
be_duel be_duel_of(const be_measurement *baseline, const be_measurement *challenger);

/* After how many calls the challenger's lead has paid for its one-off costs; 0 without a lead. */
double be_calls_to_repay(const be_duel *duel, double one_off_ns);

#endif
