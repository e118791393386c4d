/* The figures of a run that are worth comparing, without its samples. */
#ifndef BE_COMPARE_DIGEST_H
#define BE_COMPARE_DIGEST_H

#include "records/reference.h"
#include "records/results.h"
#include "runtime/executor.h"

typedef struct be_figure {
    char experiment[72], label[128];
    char key[128]; /* what it is matched by: its config, or its label if it is no workload's call */
    bool break_even; /* a size, and not a time */
    bool disturbed;
    bool few_runs;   /* it was measured, but not enough to be judged */
    bool optional;   /* another run of the same command may well lack its curve */
    be_sense sense;  /* a metric's value is its cost */
    bool replicated; /* its interval is over processes, so it allows for drift between runs */
    const be_executor *executor; /* see be_executor_of */
    uint64_t size;               /* 0 if it has none */
    be_interval value; /* a break-even beyond the sizes tried has a low of 0, or no finite high */
    float reference_ns[BE_REFERENCES]; /* their medians while its experiment ran; 0 if unknown */
    double spread;                     /* of its logarithm, over the runs that it stands for */
} be_figure;

typedef struct be_digest {
    be_text name;
    size_t number; /* its place on the command line */
    json_t *header;
    json_t *audit;        /* its findings, if it is one */
    json_t *fingerprints; /* a digest of the figures of each run in it, by which copies are known */
    bool complete;
    be_text metric; /* what its command was judged by, in words; empty for the clock */
    be_text scale;  /* of that metric's unit, in quotes; empty if it is not known */
    double scatter; /* a median run's: the typical spread of its times */
    size_t count, capacity;
    be_figure *figures; /* those of one curve stand together, by size */
} be_digest;

/* Free the digest in any case, after either. */
be_status be_digest_of(const be_results *results, const char *name, be_digest *digest,
                       be_error *error);

/* Adds another run of the same hand-in to a digest, which may be all zeros. Its experiments' names
 * start with `place`. */
be_status be_digest_join(be_digest *digest, const be_digest *part, const char *place,
                         be_error *error);

/* The median run: each figure that at least half of the runs have, and the typical run's header. */
be_status be_digest_merge(const be_digest *const *runs, size_t count, const be_digest *typical,
                          be_digest *merged, be_error *error);
void be_digest_free(be_digest *digest);

/* Figures can be compared only if both runs were judged by the same. */
be_status be_check_same_metric(const be_digest *a, const be_digest *b, be_error *error);

bool be_same_curve(const be_figure *a, const be_figure *b);

/* The digest's own figure for the same thing, or NULL. */
const be_figure *be_digest_find(const be_digest *digest, const be_figure *like);

#endif
