/* One config at one size, with its raw samples. */
#ifndef BE_RECORDS_MEASUREMENT_H
#define BE_RECORDS_MEASUREMENT_H

#include "records/samples.h"
#include "runtime/config.h"
#include "runtime/phases.h"

typedef enum be_race_stage {
    BE_STAGE_GRID,
    BE_STAGE_REFINE,
    BE_STAGE_CONFIRM,
    BE_STAGES
} be_race_stage;

extern const char *const be_phase_names[BE_PHASES];

/* A comparison between two configs of a study, by their numbers. */
typedef struct be_pair {
    int challenger;
    bool best_cpu; /* against the fastest CPU config at each size, in place of the baseline */
    int baseline;
} be_pair;

/* What one process spent on a measurement. The search predicts its costs from this. */
typedef struct be_effort {
    double own_ns;   /* on this config */
    double setup_ns; /* on what its race shares, such as making the data */
} be_effort;

typedef struct be_measurement {
    const char *label;
    const char *group; /* which of an experiment's cases it belongs to; may be "" */
    uint64_t size;
    be_config config;    /* as asked for; without an executor, it is no call of a workload */
    uint64_t chunk_used; /* if that had to be larger than the config's; else 0 or the same */
    bool placed, verified;
    int race; /* measurements of one race were sampled in the same rounds */
    int number;
    be_race_stage stage;
    be_pair serves; /* if it has a challenger, the only comparison that may use it */
    be_effort effort, first_effort; /* of the latest process, and of the first */
    be_samples samples;
    be_interval time; /* derived from the samples when a record is read */
    double level_ns;  /* likewise: its time for comparing with the rest of its race; see level.h */
    be_phases phases, one_off;
    uint64_t input_bytes, output_bytes;
    const char *shortcut; /* how it saved CUDA calls; NULL or "" if it did not */
    const char *runtime;  /* whose threads it ran on; NULL or "" for breakeven's */
    const char *picked;   /* what auto ran; NULL or "" otherwise */
    bool shared;          /* the CPU and the GPU both computed */
    double gpu_share;     /* of that work */
    unsigned queues;      /* the hardware's, that its streams shared; 0 if unknown */
    double gap_ns;        /* before each call */
    uint64_t output;      /* the digest of what a command's first run printed; 0 if unknown */
    bool output_varies;   /* between its runs */
    /* If callers were asked for. A sample is then the mean time of a call among so many at once. */
    unsigned callers;
    double call_median_ns, call_p99_ns;
} be_measurement;

json_t *be_measurement_to_json(const be_measurement *measurement);

/* The measurement borrows its strings from json. */
be_status be_measurement_from_json(json_t *json, be_measurement *measurement, be_error *error);

/* Each of the strings that it borrows. */
enum { BE_MEASUREMENT_TEXTS = 6 };
const char **be_measurement_text(be_measurement *measurement, size_t index);

/* Whether they are one config's samples in one race, from different processes. */
bool be_same_measurement(const be_measurement *a, const be_measurement *b);

/* The CPU time of one call; 0 if unknown. */
static inline double be_cpu_ns(const be_measurement *m) {
    return m->samples.sense == BE_TIME ? m->samples.busy_cpus * m->time.median : 0;
}

/* Of all its callers together. */
static inline double be_rate_of(const be_measurement *m, double call_ns) {
    return 1e9 * BE_MAX(1, m->callers) / (call_ns + m->gap_ns);
}

static inline double be_calls_per_s(const be_measurement *m) {
    return be_rate_of(m, m->time.median);
}

/* Whether it had more streams than queues, so that some waited for each other's work. */
static inline bool be_shares_queues(const be_measurement *m) {
    return m->queues && BE_MAX(1, m->callers) * m->config.streams > m->queues;
}

/* The speed of a copy phase, or NaN. */
double be_copy_gb_per_s(const be_measurement *measurement, be_phase phase);

#endif
