/* A runner as a contender in the sampler. */
#ifndef BE_MEASURE_ENTRANT_H
#define BE_MEASURE_ENTRANT_H

#include "exec/runner.h"
#include "measure/pattern.h"
#include "measure/sampler.h"

typedef struct be_entrant {
    be_runner runner;
    be_config asked; /* the runner's differs if this is auto */
    be_text picked;
    be_pattern pattern;
    int64_t between_ns; /* the CPU time that the pattern itself has taken */
    size_t profiles;
    double phase_ns[BE_PHASES][BE_MAX_SAMPLES];
} be_entrant;

/* Opens the configuration on the task and checks its answer. Any failure is left in the contender.
 * Close entrant->runner in any case. */
void be_entrant_open(be_entrant *entrant, be_task *task, const be_config *config,
                     be_pattern pattern, be_contender *contender);

/* Checks its answer again. A fresh process needs no more: it checks its own, every time. */
void be_entrant_recheck(be_entrant *entrant, be_contender *contender);

/* Times the phases of a sampled contender, in calls of their own. */
void be_entrant_profile(be_entrant *entrant, be_contender *contender);

/* All that the entrant knows of its measurement. The label is the caller's to set. */
be_measurement be_entrant_measurement(const be_entrant *entrant);

#endif
