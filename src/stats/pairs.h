/* From a sweep's measurements to its comparisons. */
#ifndef BE_STATS_PAIRS_H
#define BE_STATS_PAIRS_H

#include "records/results.h"
#include "stats/crossing.h"

enum { BE_MAX_CONFIGS = 128 };

/* A config's first measurement, or NULL. */
const be_measurement *be_first_of_config(const be_study *study, int number);

/* Whether a measurement lies on its config's curve, and is not a by-product of a comparison. */
bool be_on_curve(const be_measurement *measurement);

/* Whether it runs on threads alone, so that the GPU has more than serial to beat. */
bool be_is_cpu_choice(const be_config *config);

/* Every config against serial, and each GPU config against the best CPU config too. */
size_t be_pairs_list(const be_study *study, be_pair pairs[2 * BE_MAX_CONFIGS]);

void be_pair_duels(const be_study *study, be_pair pair, be_duels *duels);

/* The time of a whole cycle that agrees with the verdicts: serial's in its race, times their ratio
 * round by round. Whatever ranks the configs of a sweep goes by this. */
double be_paired_ns(const be_study *study, const be_measurement *m);

#endif
