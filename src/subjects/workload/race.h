/* Several configs on one dataset: checked, sampled together, and journalled. */
#ifndef BE_SUBJECTS_WORKLOAD_RACE_H
#define BE_SUBJECTS_WORKLOAD_RACE_H

#include "harness/bench.h"
#include "stats/pairs.h"
#include "subjects/workload/dataset.h"

/* A config's index is its number in the records. */
typedef struct be_configs {
    size_t count;
    be_config at[BE_MAX_CONFIGS];
    bool out[BE_MAX_CONFIGS]; /* races leave it out, as when it was skipped or has failed */
} be_configs;

/* False if the list is full. */
bool be_configs_add(be_configs *configs, be_config config);

/* Marks as out what cannot run this problem at any size, with one note for each executor. */
be_status be_configs_admit(be_bench *bench, const be_problem *problem, be_configs *configs,
                           be_error *error);

/* A race may run under the bench's pattern, under the fresh one beside it, or both. */
typedef enum be_pattern_index { BE_MAIN_PATTERN, BE_FRESH_PATTERN, BE_PATTERNS } be_pattern_index;

/* How one config takes part in a race of the search. */
typedef struct be_entry {
    int number;        /* in the records */
    unsigned patterns; /* a bit for each */
    bool is_new;       /* no earlier process has checked it in this race */
} be_entry;

typedef struct be_race {
    const be_problem *problem;
    uint64_t size;
    double budget_ns;
    bool alone;  /* its study has no other, so its cost foretells the study's */
    bool phases; /* also split each time into phases, in a config's first process */
    const char *group;
    be_race_stage stage;
    be_delivery delivery;

    /* The search sets these two, and no budget: one for each config, and the race's number. Without
     * them it is the bench's next race, and runs under the main pattern. */
    const be_entry *entries;
    int number;

    double least_ns; /* out: what another process would cost with the fewest rounds */
} be_race;

/* A config's trouble puts it out, with a note in the journal, and the rest go on. What is returned
 * concerns the whole race: BE_UNAVAILABLE if the size does not fit in memory. */
be_status be_race_run(be_bench *bench, be_race *race, be_configs *configs, be_error *error);

/* The same, but a size that does not fit is only noted as skipped. */
be_status be_race_try(be_bench *bench, be_race *race, be_configs *configs, be_error *error);

/* "100M items" */
be_text be_race_subject(const be_race *race);

#endif
