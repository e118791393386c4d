/* One workload's measured candidates, and which of them to use from which size. It names executors
 * only as text, so that a program which reads profiles links none. */
#ifndef BE_PROFILE_TUNING_H
#define BE_PROFILE_TUNING_H

#include "base/json.h"
#include "base/text.h"

#include <breakeven/profile.h>

enum { BE_MAX_CANDIDATES = 40, BE_MAX_TUNED_SIZES = 80, BE_MAX_RANGES = 32 };

typedef struct be_cost {
    double ns, cpu_ns; /* for one call */
    double once_ns;    /* the pool, device memory and pinning */
    double context_ns;
} be_cost;

typedef struct be_candidate {
    be_choice choice;
    be_text label;
    bool resident; /* its data is on the device, so it is in no range */
    size_t count;
    uint64_t sizes[BE_MAX_TUNED_SIZES]; /* ascending */
    be_cost costs[BE_MAX_TUNED_SIZES];
} be_candidate;

struct be_tuning {
    /* Range i starts at froms[i]; the first at 0. */
    size_t range_count;
    uint64_t froms[BE_MAX_RANGES];
    unsigned picks[BE_MAX_RANGES];

    const char *workload, *items;
    be_text machine;    /* the key of the machine and allocation */
    be_text parameters; /* "degree=4" */
    double gap_ns;
    bool cold_cache;
    double input_item_bytes, output_item_bytes;
    size_t count;
    be_candidate candidates[BE_MAX_CANDIDATES];
};

const be_candidate *be_tuning_pick(const be_tuning *tuning, uint64_t size);

/* The ends of the sizes that were measured. */
uint64_t be_tuning_smallest(const be_tuning *tuning);
uint64_t be_tuning_largest(const be_tuning *tuning);
bool be_tuning_covers(const be_tuning *tuning, uint64_t size);
be_text be_tuning_span(const be_tuning *tuning); /* "from 1 to 100M items" */

bool be_tuning_has_gpu(const be_tuning *tuning);
bool be_tuning_has_pattern(const be_tuning *tuning, double gap_ns, bool cold_cache);

/* NULL unless it was measured at just this size. */
const be_cost *be_candidate_measured(const be_candidate *candidate, uint64_t size);

/* Keeps the sizes in order. A size that is there already, or one too many, is ignored. */
void be_candidate_add(be_candidate *candidate, uint64_t size, be_cost cost);

/* Linear between the measured sizes, level below them, and at their mean slope above. */
be_cost be_candidate_cost(const be_candidate *candidate, uint64_t size);

/* Its label and its choice, as keys of a new object. */
json_t *be_candidate_describe(const be_candidate *candidate);

json_t *be_tuning_to_json(const be_tuning *tuning);

/* The tuning borrows its strings from json. */
be_status be_tuning_from_json(const json_t *json, be_tuning *tuning, be_error *error);

#endif
