#include "profile/tuning.h"

const be_candidate *be_tuning_pick(const be_tuning *tuning, uint64_t size) {
    size_t range = 0;
    for (size_t i = 1; i < tuning->range_count; i++)
        range += size >= tuning->froms[i];
    return &tuning->candidates[tuning->picks[range]];
}

const be_choice *be_pick(const be_tuning *tuning, uint64_t size) {
    return &be_tuning_pick(tuning, size)->choice;
}

/* The first candidate is serial, which is measured at every size. */
uint64_t be_tuning_smallest(const be_tuning *tuning) {
    return tuning->candidates[0].sizes[0];
}

uint64_t be_tuning_largest(const be_tuning *tuning) {
    return tuning->candidates[0].sizes[tuning->candidates[0].count - 1];
}

void be_candidate_add(be_candidate *candidate, uint64_t size, be_cost cost) {
    for (size_t i = 0; i < candidate->count; i++)
        if (candidate->sizes[i] == size)
            return;
    if (candidate->count == BE_MAX_TUNED_SIZES)
        return;
    size_t at = candidate->count++;
    for (; at > 0 && candidate->sizes[at - 1] > size; at--) {
        candidate->sizes[at] = candidate->sizes[at - 1];
        candidate->costs[at] = candidate->costs[at - 1];
    }
    candidate->sizes[at] = size;
    candidate->costs[at] = cost;
}

be_cost be_candidate_cost(const be_candidate *candidate, uint64_t size) {
    size_t at = 0;
    while (at < candidate->count && candidate->sizes[at] < size)
        at++;
    if (at == 0)
        return candidate->costs[0];
    const be_cost *below = &candidate->costs[at - 1], *above = below + 1;
    const double from = (double)candidate->sizes[at - 1];
    if (at == candidate->count) {
        const double growth = (double)size / from;
        return (be_cost){below->ns * growth, below->cpu_ns * growth, below->once_ns,
                         below->context_ns};
    }
    const double along = ((double)size - from) / ((double)candidate->sizes[at] - from);
    return (be_cost){below->ns + (above->ns - below->ns) * along,
                     below->cpu_ns + (above->cpu_ns - below->cpu_ns) * along,
                     below->once_ns + (above->once_ns - below->once_ns) * along, above->context_ns};
}
