/* Is each executor and kernel as fast as anything else that a user could pick? */
#ifndef BE_EXPERIMENTS_PEERS_RECORDS_H
#define BE_EXPERIMENTS_PEERS_RECORDS_H

#include "experiments/roles.h"

/* A contest's facts give each label its target, and under these keys its allowance_ns, p99_ns,
 * idle_cpus and most_idle_cpus, where it has them. */
static inline be_text be_fact_key(const char *label, const char *what) {
    return be_textf("%s: %s", label, what);
}

typedef enum be_peer_outcome {
    BE_MISSED,
    BE_WITHIN_NOISE,
    BE_MET,
    BE_PEER_OUTCOMES
} be_peer_outcome;

extern const char *const be_peer_outcome_names[BE_PEER_OUTCOMES];

typedef struct be_peer_result {
    be_interval gain; /* the rival's time, with its allowance, over ours */
    double margin;    /* that over the target */
    be_peer_outcome outcome;
} be_peer_result;

double be_peer_target(const be_study *study, const be_measurement *m);
be_peer_result be_peer_judge(const be_study *study, const be_measurement *ours,
                             const be_measurement *rival);

be_measurer be_measure_peers, be_measure_schedule, be_measure_feeding;
be_presenter be_present_peers, be_present_schedule;

#endif
