#include "stats/switches.h"

#include "stats/pairs.h"

/* Going away from the switch, the size at which the two first differ by more than the margin. */
static uint64_t edge_of_close(const be_points *points, uint64_t from, int step) {
    const double margin = log(BE_HARDLY_MATTERS);
    double size = (double)from, gap = 0;
    for (int i = step > 0 ? 0 : points->count - 1; i >= 0 && i < points->count; i += step) {
        const be_point *point = &points->at[i];
        if (step > 0 ? point->size < from : point->size >= from)
            continue;
        const double next = fabs(point->log_ratio);
        if (next > margin)
            return (uint64_t)round(size *
                                   pow((double)point->size / size, (margin - gap) / (next - gap)));
        size = (double)point->size, gap = next;
    }
    return (uint64_t)size;
}

static uint64_t reach_of(const be_study *slice, int number) {
    uint64_t reach = 0;
    BE_EACH_MEASUREMENT(m, slice) {
        reach = m->number == number ? BE_MAX(reach, m->size) : reach;
    }
    return reach;
}

void be_switches_find(const be_study *slice, be_switches *switches) {
    be_ranges ranges;
    be_ranges_find(slice, NULL, &ranges);
    switches->count = ranges.count;
    for (size_t i = 0; i < ranges.count; i++) {
        be_switch *next = &switches->at[i];
        *next = (be_switch){.from = ranges.at[i].from, .number = ranges.at[i].best->number};
        if (i == 0)
            continue;
        const be_boundary boundary = be_boundary_at(&ranges, i);
        be_duels duels;
        be_points points;
        be_pair_duels(slice, boundary.pair, &duels);
        be_points_of(&duels, &points);
        be_duels_keep(&duels, boundary.from, boundary.to);
        next->crossing = be_crossing_find(&duels);
        if (next->crossing.size > next[-1].from && next->crossing.size < boundary.to)
            next->from = next->crossing.size;
        /* One that has dropped out is known to work only up to its last size. */
        const uint64_t reach = reach_of(slice, next[-1].number);
        if (reach < next->from && reach >= next[-1].from)
            next->from = reach + 1;
        if (next->crossing.high) {
            next->close_from = edge_of_close(&points, next->from, -1);
            next->close_to = edge_of_close(&points, next->from, 1);
        }
    }
}

be_status be_check_advisable(const be_study *study, be_error *error) {
    size_t disturbed = 0;
    BE_EACH_MEASUREMENT(m, study) {
        disturbed += be_is_withheld(study, m);
    }
    if (be_study_is_spoilt(study) || !study->count)
        return BE_FAIL(error, BE_FAILED, "there is no advice, since the run failed");
    if (2 * disturbed > study->count)
        return BE_FAIL(
            error, BE_UNAVAILABLE,
            "advice is withheld, as the machine was disturbed; --allow-noise gives it anyway");
    return BE_OK;
}
