/* What the facts of a `between` study say about its alternatives and its sizes. */
#ifndef BE_RECORDS_BETWEEN_H
#define BE_RECORDS_BETWEEN_H

#include "base/parse.h"
#include "records/results.h"

enum { BE_MOST_ALTERNATIVES = 12 };

/* With an alternative's number, the fact that lists the costs of starting its processes. */
#define BE_START_FACT "start-up %d"

/* One search along one size. With two sizes, the other is held fixed. */
typedef struct be_slice {
    const char *group; /* of its records */
    unsigned axis;     /* the size that varies: 0 or 1 */
    uint64_t fixed;    /* the other one; 0 if there is none */
    bool is_new;       /* it is a single point, which tests a rule and has no part in making it */
    be_list sizes;
} be_slice;

json_t *be_slice_to_json(const be_slice *slice);

/* From an array of those. False past the last. */
bool be_slice_at(const json_t *slices, size_t index, be_slice *slice);

static inline bool be_study_slice(const be_study *study, size_t index, be_slice *slice) {
    return be_slice_at(json_object_get(study->facts, "slices"), index, slice);
}

/* Both sizes, at this one along the slice. */
typedef struct be_size_pair {
    uint64_t at[2];
} be_size_pair;

static inline be_size_pair be_slice_point(const be_slice *slice, uint64_t size) {
    return slice->axis ? (be_size_pair){{slice->fixed, size}}
                       : (be_size_pair){{size, slice->fixed}};
}

/* "size", or the name that it was given; "" for a second size that there is not. */
const char *be_size_name(const be_study *study, unsigned axis);

/* At most BE_MOST_ALTERNATIVES. */
int be_alternative_count(const be_study *study);
be_text be_alternative_name(const be_study *study, int number);

/* An alternative's measurement in the first race at this size, or NULL. */
const be_measurement *be_measured_at(const be_study *slice, int number, uint64_t size);

/* The alternative that --expect names for this size; -1 without one. */
int be_expected_at(const be_study *study, uint64_t size);

/* The factor by which that may be slower than the fastest. */
double be_expected_margin(const be_study *study);

#endif
