/* From a tuning's records to its curves of costs. */
#ifndef BE_STATS_CURVES_H
#define BE_STATS_CURVES_H

#include "records/results.h"
#include "runtime/profile/tuning.h"

/* Configs of one kind need the same hardware and runtime, and can stand in for each other. */
unsigned be_kind_of(const be_config *config);

/* The curves of the first `plain` configs, and of each later one that is clearly the best of its
 * kind somewhere. The configs are listed by their numbers. `fresh` asks for the study's fresh
 * pattern. */
void be_curves_of(const be_study *study, bool fresh, const be_config *configs, size_t plain,
                  be_tuning *tuning);

#endif
