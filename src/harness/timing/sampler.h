/* Times several alternatives against each other, in shuffled rounds. */
#ifndef BE_HARNESS_TIMING_SAMPLER_H
#define BE_HARNESS_TIMING_SAMPLER_H

#include "base/random.h"
#include "records/measurement.h"

enum { BE_USUAL_MOST_ROUNDS = 200 };

typedef struct be_timed {
    void *self;
    /* Makes this many calls. With self_timed it also sets *elapsed_ns to their counted time. */
    be_status (*run)(void *self, uint64_t calls, double *elapsed_ns, be_error *error);
    be_status (*enter)(void *self, be_error *error); /* optional: before each sample */
    void (*leave)(void *self);     /* optional: after it; must stop any spinning */
    int64_t (*cpu_ns)(void *self); /* optional: its CPU clock */
    bool self_timed;
    bool single; /* a sample is one call with no warm-up: the call is cold by design */
    bool apart;  /* switching between these and the rest is slow, so they are kept together */

    bool sits_out; /* it takes no part in this sampling */

    double spent_ns;  /* on all its samples, with their warm-ups */
    be_status status; /* one that has failed, before or during sampling, is left out from then on */
    be_error error;
    be_samples samples;
    double busy_cpus[BE_MAX_SAMPLES];
} be_timed;

typedef struct be_sampler {
    void *context;
    int64_t (*now_ns)(void *context);
    /* Whether the CPUs were taken away since the last time of asking. */
    bool (*disturbed)(void *context);
    be_random *random;
    double budget_ns;   /* its share of BE_MIN_SAMPLES rounds is run even if that takes longer */
    double precision;   /* enough when every interval is within this share of its median */
    unsigned processes; /* the fewest that share the rounds, and half of the most; 0 stands for 1 */
    unsigned process;   /* what the samples are marked with */
    unsigned most_rounds; /* if set, one round is enough, and `processes` does not count */
} be_sampler;

/* Fills in each one's samples or its failure. Returns what the rounds that it could not do
 * without took. */
double be_sample(const be_sampler *sampler, be_timed *timed, size_t count);

#endif
