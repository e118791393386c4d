/* What a subject asks of the search. */
#ifndef BE_SEARCH_QUESTION_H
#define BE_SEARCH_QUESTION_H

#include "base/parse.h"
#include "records/results.h"
#include "records/space.h"

enum {
    BE_MOST_CONFIGS = BE_MOST_COMBINATIONS,
    BE_MOST_CASES = 2,
    BE_MOST_ROUNDS = 3,    /* that a subject may take of one race in one process */
    BE_MOST_PROCESSES = 96 /* for one comparison at one size */
};

/* One process cannot hold configs of both the last two kinds. */
typedef enum be_start {
    BE_START_NONE,
    BE_START_SHARED, /* its process must start CUDA, once for all such configs */
    BE_START_OWN     /* every sample starts CUDA anew */
} be_start;

/* All that the search knows of a config. Its index is its number in the records. */
typedef struct be_candidate {
    be_start start;
    /* Configs of one family can stand in for each other. The first config is in every family. */
    unsigned family;
    bool minor; /* the summary leaves its crossings out, so they are worth less time */
    int parent; /* if not 0, it is a variant of that config, and is tried where that does well */
    uint8_t not_in; /* a bit for each case that does not apply to it */
} be_candidate;

typedef struct be_search {
    const be_candidate *configs;
    size_t count;
    be_list sizes;   /* the grid */
    bool own_sizes;  /* nobody named them, so the first pass may step over some */
    bool every_size; /* each is measured, whatever the budget */
    /* The cases are the study and then its fresh pattern. Each has its own records and answers, and
     * they share the time. */
    unsigned case_count;

    /* Where do these cross? */
    const be_pair *pairs;
    size_t pair_count;
    /* Which is best at each size, in each family, and where does that change? */
    bool best;
    bool grid_only; /* it is not asked where that changes */
    /* Is what the study's facts expect at each size within their margin of the best? */
    bool gate;

    unsigned least_processes; /* for each config at each size that must be measured; 0: one */
    bool with_first;          /* every race includes the first config */
    const char *group;        /* that holds its records */
    int first_race;
    be_race_stage stage; /* of the grid's races */

    double least_ns; /* what a config is known to cost at any size */
    double start_ns; /* of CUDA */

    void *subject;
    bool (*can_run)(void *subject, int number, uint64_t size);
    /* Optional: the size that the subject would make of this one, or 0 if it has none. */
    uint64_t (*round)(void *subject, uint64_t size);
} be_search;

#endif
