/* The times of one config, by round and by process, and what they amount to. */
#ifndef BE_RECORDS_SAMPLES_H
#define BE_RECORDS_SAMPLES_H

#include "base/json.h"
#include "records/figure.h"

enum {
    BE_LEAST_PROCESSES = 5, /* with fewer, an interval says little about the next run */
    BE_MAX_PROCESS = UINT16_MAX
};

typedef enum be_stop { BE_STOP_PRECISION, BE_STOP_BUDGET, BE_STOP_ROUNDS, BE_STOPS } be_stop;

extern const char *const be_stop_names[BE_STOPS];

typedef struct be_samples {
    size_t count;
    double ns[BE_MAX_SAMPLES];        /* for one call; sample i is from round i */
    bool flagged[BE_MAX_SAMPLES];     /* the round was throttled, or had time stolen */
    uint16_t process[BE_MAX_SAMPLES]; /* which one took it; ascending */
    uint64_t batch;                   /* calls a sample, in the first process */
    double busy_cpus; /* CPU time, a gap's included, over the calls' time; 0 if unknown */
    be_stop stop;     /* in the last process */
    bool searched;    /* the search chose how many processes it got, which may be only one */
    be_sense sense;   /* unless it is BE_TIME, `ns` holds the costs of a metric */
    float cycle_ns[BE_MAX_SAMPLES]; /* fresh only: with the caller's writing and reading */
} be_samples;

size_t be_flagged_count(const be_samples *samples);
unsigned be_process_count(const be_samples *samples);

/* With most samples flagged, the median itself is a disturbed one, and supports no advice. */
static inline bool be_is_disturbed(const be_samples *samples) {
    return 2 * be_flagged_count(samples) > samples->count;
}

/* The range of fewer than six processes holds the true median too seldom, so it is widened by this
 * factor each way: 1.6 for one process, 1.26 for two, and so on. For none it is that of a guess. */
double be_allowance(unsigned processes);

/* Whether its interval says where another run's median will lie. */
static inline bool be_is_replicated(const be_samples *samples) {
    return samples->searched || be_process_count(samples) >= BE_LEAST_PROCESSES;
}

/* The median of the processes' medians, with its 95% interval. That takes in both of two speeds. */
be_interval be_samples_time(const be_samples *samples);

/* The same as users see it: a time, or a metric as it was printed. */
be_interval be_samples_figure(const be_samples *samples);

/* Whether several samples were taken, and all are equal, as those of a count are. */
bool be_is_exact(const be_samples *samples);

/* The time of whole cycles, if it has any. */
be_interval be_samples_cycle(const be_samples *samples);

/* a over b, in each round that they share. With `cycles`, whole cycles where both have them. */
void be_samples_divide(const be_samples *a, const be_samples *b, bool cycles, be_samples *ratios);

/* The median and interval of such ratios, of which there must be some. */
be_interval be_over_processes(const be_samples *samples);

typedef struct be_speeds {
    double fast_ns, slow_ns, slow_share;
} be_speeds;

/* Whether the samples fall into two clearly separate groups, each seen in several processes. */
bool be_two_speeds(const be_samples *samples, be_speeds *speeds);

/* Adds those of a later process, as far as there is room. */
void be_samples_append(be_samples *samples, const be_samples *more);

json_t *be_samples_to_json(const be_samples *samples);
be_status be_samples_from_json(const json_t *json, be_samples *samples, be_error *error);

#endif
