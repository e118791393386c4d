/* One workload's measured configs, and which of them to use from which size. */
#ifndef BE_RUNTIME_PROFILE_TUNING_H
#define BE_RUNTIME_PROFILE_TUNING_H

#include "runtime/config.h"
#include "runtime/label.h"
#include "runtime/profile/key.h"

enum { BE_MAX_CURVES = 64, BE_MAX_TUNED_SIZES = 80, BE_MAX_RANGES = 32 };

typedef struct be_cost {
    double ns, cpu_ns; /* for one call */
    double once_ns;    /* the pool, device memory and page-locking */
    double context_ns;
    double p99_ns; /* of single calls; 0 unless callers were asked for */
} be_cost;

/* A config's costs, by size. */
typedef struct be_curve {
    be_config config;
    bool resident; /* its data is on the device, so it is in no range */
    size_t count;
    uint64_t sizes[BE_MAX_TUNED_SIZES]; /* ascending */
    be_cost costs[BE_MAX_TUNED_SIZES];
} be_curve;

struct be_tuning {
    /* Range i starts at froms[i]; the first at 0. */
    size_t range_count;
    uint64_t froms[BE_MAX_RANGES];
    unsigned picks[BE_MAX_RANGES];

    be_key key;
    const be_profile *profile; /* that it is an entry of; may be NULL */
    const char *items;
    const char *plugin; /* the path of the file that was tuned; NULL or "" if it is built in */
    double input_item_bytes, output_item_bytes;
    size_t count;
    be_curve curves[BE_MAX_CURVES];
};

const be_curve *be_tuning_pick(const be_tuning *tuning, uint64_t size);

/* By its time alone, among those not excluded that can run on host data of this size; or NULL. */
const be_curve *be_tuning_fastest(const be_tuning *tuning, uint64_t size, const bool *excluded);

/* The ends of the sizes that were measured. */
uint64_t be_tuning_smallest(const be_tuning *tuning);
uint64_t be_tuning_largest(const be_tuning *tuning);
bool be_tuning_covers(const be_tuning *tuning, uint64_t size);
be_text be_tuning_span(const be_tuning *tuning); /* "from 1 to 100M items" */

bool be_tuning_has_gpu(const be_tuning *tuning);

/* Whether it was measured on both sides of this size, as far as the tuning was. */
bool be_curve_reaches(const be_tuning *tuning, const be_curve *curve, uint64_t size);

/* Whether a program may be given it for its data on the host. */
bool be_curve_is_offered(const be_curve *curve);

/* NULL unless it was measured at just this size. */
const be_cost *be_curve_measured(const be_curve *curve, uint64_t size);

/* Keeps the sizes in order. A size that is there already, or one too many, is ignored. */
void be_curve_add(be_curve *curve, uint64_t size, be_cost cost);

/* Linear between the measured sizes, level below them, and at their mean slope above. */
be_cost be_curve_cost(const be_curve *curve, uint64_t size);

static inline be_text be_curve_label(const be_curve *curve) {
    return be_config_label(&curve->config, BE_LABEL_FULL);
}

/* Its label and its config, as keys of a new object. */
json_t *be_curve_describe(const be_curve *curve);

json_t *be_tuning_to_json(const be_tuning *tuning);

/* Both borrow their strings from json. */
be_key be_key_from_json(const json_t *json);
be_status be_tuning_from_json(const json_t *json, be_tuning *tuning, be_error *error);

#endif
