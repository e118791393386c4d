#include "stats/ranges.h"

#include "stats/pairs.h"

#include <string.h>

bool be_is_ahead(const be_measurement *a, const be_measurement *b) {
    return a->level_ns != b->level_ns ? a->level_ns < b->level_ns : strcmp(a->label, b->label) < 0;
}

/* The fastest at the next size above this one, or NULL. */
static const be_measurement *next_leader(const be_study *study, const bool *among, uint64_t size) {
    const be_measurement *leader = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size > size && m->stage != BE_STAGE_CONFIRM && (!among || among[m->number]) &&
            (!leader || m->size < leader->size ||
             (m->size == leader->size && be_is_ahead(m, leader))))
            leader = m;
    }
    return leader;
}

static bool reaches(const be_study *study, int number, uint64_t size) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number == number && m->size >= size)
            return true;
    }
    return false;
}

/* The size from which the leader takes over the range, or 0 if it does not. Unless it was slower
 * somewhere in that range, it takes all of it. */
static uint64_t take_over(const be_study *study, const be_best_range *range,
                          const be_measurement *leader) {
    if (!reaches(study, range->best->number, leader->size))
        return leader->stage == BE_STAGE_GRID ? leader->size : 0;
    be_duels duels;
    be_points points;
    be_pair_duels(study, (be_pair){.challenger = leader->number, .baseline = range->best->number},
                  &duels);
    be_points_of(&duels, &points);
    bool was_slower = false;
    for (int i = 0; i < points.count && points.at[i].size <= leader->size; i++) {
        const be_point *point = &points.at[i];
        was_slower |= point->size >= range->from && point->side == BE_SLOWER;
        if (point->size == leader->size && point->side == BE_FASTER)
            return was_slower || points.at->size > range->best->size ? be_points_cross(&points, i)
                                                                     : range->from;
    }
    return 0;
}

void be_ranges_find(const be_study *study, const bool *among, be_ranges *ranges) {
    const be_measurement *leader = next_leader(study, among, 0);
    ranges->count = leader != NULL;
    *ranges->at = (be_best_range){leader ? leader->size : 0, leader};
    while (leader && ranges->count < BE_MOST_RANGES &&
           (leader = next_leader(study, among, leader->size))) {
        const be_best_range *last = &ranges->at[ranges->count - 1];
        const uint64_t from =
            leader->number == last->best->number ? 0 : take_over(study, last, leader);
        if (!from)
            continue;
        const uint64_t start = BE_MAX(from, last->from);
        ranges->count -= start == last->from;
        if (!ranges->count || ranges->at[ranges->count - 1].best->number != leader->number)
            ranges->at[ranges->count++] = (be_best_range){start, leader};
    }
}

be_boundary be_boundary_at(const be_ranges *ranges, size_t index) {
    const be_best_range *range = &ranges->at[index];
    return (be_boundary){{.challenger = range->best->number, .baseline = range[-1].best->number},
                         range[-1].from,
                         index + 1 < ranges->count ? range[1].from : UINT64_MAX};
}
