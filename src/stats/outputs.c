#include "stats/outputs.h"

const be_measurement *be_first_output(const be_study *study, uint64_t size) {
    const be_measurement *first = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == size && (!first || m->number < first->number))
            first = m;
    }
    return first;
}

static const be_measurement *find_unlike(const be_study *study, const be_measurement *own,
                                         bool same_combination) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == own->size && (m->number == own->number) == same_combination &&
            (m->output_varies || m->output != own->output))
            return m;
    }
    return NULL;
}

bool be_output_varies(const be_study *study, const be_measurement *own) {
    return find_unlike(study, own, true) != NULL;
}

const be_measurement *be_other_output(const be_study *study, const be_measurement *own) {
    return find_unlike(study, own, false);
}
