/* Several configurations on one task: checked, sampled together, and journalled. */
#ifndef BE_MEASURE_RACE_H
#define BE_MEASURE_RACE_H

#include "analysis/pairs.h"
#include "measure/bench.h"

typedef struct be_entry {
    be_config config;
    int entrant;
    bool out; /* it was skipped or has failed, with a note in the journal; races leave it out */
} be_entry;

typedef struct be_field {
    size_t count;
    be_entry at[BE_MAX_ENTRANTS];
} be_field;

/* Trims the configuration and numbers it. False if the field is full. */
bool be_field_add(be_field *field, be_config config);

/* Marks as out what cannot run this problem at any size, with one note for each executor. */
be_status be_field_admit(be_bench *bench, const be_problem *problem, be_field *field,
                         be_error *error);

typedef struct be_race {
    const be_problem *problem;
    uint64_t size;
    double budget_ns;
    bool profile; /* also split each time into phases */
    const char *group;
    be_race_stage stage;
    be_pair serves;
    be_delivery delivery;
    bool drop_losers; /* then some have too few samples to journal, so set receive */
    void (*receive)(void *receiver, const be_measurement *measurement); /* instead of the journal */
    void *receiver;

    double least_ns; /* out: what the race would have cost with the fewest rounds */
} be_race;

/* An entry's trouble puts it out, and the rest go on. What is returned concerns the whole race:
 * BE_UNAVAILABLE if the size does not fit in memory. */
be_status be_race_run(be_bench *bench, be_race *race, be_field *field, be_error *error);

/* The same, but a size that does not fit is only noted as skipped. */
be_status be_race_try(be_bench *bench, be_race *race, be_field *field, be_error *error);

/* "100M items" */
be_text be_race_subject(const be_race *race);

#endif
