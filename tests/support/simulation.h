/* A made-up machine with known answers and a clock of its own, for the real search to work on. */
#ifndef BE_TESTS_SUPPORT_SIMULATION_H
#define BE_TESTS_SUPPORT_SIMULATION_H

#include "base/random.h"
#include "search/run.h"
#include "stats/pairs.h"

typedef struct world {
    double (*true_ns)(const struct world *w, int number, double size);
    double crossing; /* for that function */
    size_t configs;
    double noise;      /* of each sample; 3% of them also take three times as long */
    double drift;      /* of each config from process to process */
    double slow_share; /* of processes in which all but the first config are 1.4 times as slow */
    double robbed;     /* the share of processes in which they are disturbed */
    double sample_ns;  /* what a sample costs beside its two calls */
    double process_ns, start_ns;
    bool one_round; /* as for a command */
} world;

typedef struct simulation {
    const world *world;
    be_search search; /* its question is the test's to change */
    be_candidate configs[BE_MOST_CONFIGS];
    be_pair pairs[BE_MAX_CONFIGS];
    const bool *chosen; /* NULL: all */
    be_study study;
    be_random random;
    double now_ns, first_forecast_ns;
    unsigned processes;
    bool started;
    size_t samples;
} simulation;

/* Asks where each config crosses the first, from 1 to 100M. There is one simulation at a time. */
simulation *simulation_of(const world *w, uint64_t seed);

void simulate(simulation *sim, double budget_ns);

be_crossing simulated_crossing(const simulation *sim, int number);

#endif
