#include "stats/start_cost.h"

#include "stats/faster.h"

/* The first process counts only if it is the only one. It found the files uncached, and could not
 * yet know which sizes to try. */
static double median_at(const json_t *starts, const char *key, size_t *count) {
    double values[BE_MAX_SAMPLES];
    const json_t *list = json_object_get(starts, key);
    *count = BE_MIN(json_array_size(list), BE_MAX_SAMPLES);
    for (size_t i = 0; i < *count; i++)
        values[i] = json_number_value(json_array_get(list, i));
    return *count ? fmin(fmax(be_middle(values + (*count > 1), *count - (*count > 1)), 0), 1e15)
                  : 0;
}

be_start_cost be_start_cost_of(const be_study *study, int number) {
    const json_t *starts = json_object_get(study->facts, be_textf(BE_START_FACT, number).text);
    be_start_cost cost;
    cost.load_ns = median_at(starts, "load_ns", &cost.processes);
    cost.first_ns = median_at(starts, "first_call_ns", &cost.processes);
    return cost;
}

const be_measurement *be_fastest_once(const be_study *study, const be_study *slice,
                                      const be_measurement *place, int holder) {
    const be_measurement *fastest = place;
    double least_ns = INFINITY;
    BE_EACH_MEASUREMENT(m, slice) {
        const double ns = (m->level_ns + be_start_cost_of(study, m->number).first_ns) /
                          (m->number == holder ? BE_NO_WORSE_MARGIN : 1);
        if (m->race == place->race && ns < least_ns)
            fastest = m, least_ns = ns;
    }
    return fastest;
}
