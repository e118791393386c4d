#include "profile/tuning.h"

#include <math.h>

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

const be_cost *be_candidate_measured(const be_candidate *candidate, uint64_t size) {
    for (size_t i = 0; i < candidate->count; i++)
        if (candidate->sizes[i] == size)
            return &candidate->costs[i];
    return NULL;
}

void be_candidate_add(be_candidate *candidate, uint64_t size, be_cost cost) {
    if (candidate->count == BE_MAX_TUNED_SIZES || be_candidate_measured(candidate, size))
        return;
    size_t at = candidate->count++;
    for (; at > 0 && candidate->sizes[at - 1] > size; at--) {
        candidate->sizes[at] = candidate->sizes[at - 1];
        candidate->costs[at] = candidate->costs[at - 1];
    }
    candidate->sizes[at] = size;
    candidate->costs[at] = cost;
}

/* Never below both ends: no cost shrinks beyond the sizes, nor by rounding between them. */
static double along(double from, double to, double share) {
    return BE_MAX(from + (to - from) * share, BE_MIN(from, to));
}

/* On the line from a cost at a smaller size through the candidate's point at this index. */
static be_cost on_line(be_cost first, uint64_t from, const be_candidate *candidate, size_t at,
                       uint64_t size) {
    const be_cost last = candidate->costs[at];
    const double share =
        ((double)size - (double)from) / ((double)candidate->sizes[at] - (double)from);
    return (be_cost){along(first.ns, last.ns, share), along(first.cpu_ns, last.cpu_ns, share),
                     along(first.once_ns, last.once_ns, share), last.context_ns};
}

be_cost be_candidate_cost(const be_candidate *candidate, uint64_t size) {
    const be_cost *costs = candidate->costs;
    size_t at = 0;
    while (at < candidate->count && candidate->sizes[at] < size)
        at++;
    if (at == 0)
        return costs[0];
    if (at < candidate->count)
        return on_line(costs[at - 1], candidate->sizes[at - 1], candidate, at, size);
    if (at > 1)
        return on_line(costs[0], candidate->sizes[0], candidate, at - 1, size);
    /* From a single point, all but the fixed cost grows in proportion. */
    return on_line((be_cost){.once_ns = costs[0].once_ns}, 0, candidate, 0, size);
}

bool be_tuning_covers(const be_tuning *tuning, uint64_t size) {
    return BE_MAX(size, 1) >= be_tuning_smallest(tuning) && size <= be_tuning_largest(tuning);
}

be_text be_tuning_span(const be_tuning *tuning) {
    return be_textf("from %s to %s %s", be_format_count((double)be_tuning_smallest(tuning)).text,
                    be_format_count((double)be_tuning_largest(tuning)).text, tuning->items);
}

bool be_tuning_has_gpu(const be_tuning *tuning) {
    for (size_t i = 0; i < tuning->count; i++)
        if (tuning->candidates[i].choice.streams)
            return true;
    return false;
}

/* A profile keeps six digits. */
bool be_tuning_has_pattern(const be_tuning *tuning, double gap_ns, bool cold_cache) {
    return fabs(tuning->gap_ns - gap_ns) <= 1e-5 * gap_ns && tuning->cold_cache == cold_cache;
}
