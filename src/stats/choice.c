#include "stats/choice.h"

#include "stats/switches.h"

#include <stdlib.h>

/* More points would make the fit slow, and no search measures so many. */
enum { MOST_POINTS = 400 };

/* Of an alternative that has dropped out, and the most that any counts for. */
static const double worst_regret = 100;

const be_measurement *be_fastest_beside(const be_study *slice, const be_measurement *m,
                                        bool other) {
    const be_measurement *fastest = NULL;
    BE_EACH_MEASUREMENT(each, slice) {
        if (each->race == m->race && !(other && each == m) &&
            (!fastest || be_is_ahead(each, fastest)))
            fastest = each;
    }
    return fastest;
}

/* A size between those of the grid has only the two that cross there. Any other is taken to do as
 * it does at its next size. */
static double regret_at(const be_study *slice, int number, const be_measurement *place) {
    const be_measurement *next = NULL;
    BE_EACH_MEASUREMENT(m, slice) {
        if (m->number == number && m->stage != BE_STAGE_CONFIRM && m->size >= place->size &&
            (!next || m->size < next->size))
            next = m;
    }
    if (!next || (next->size > place->size && place->stage == BE_STAGE_GRID))
        return worst_regret;
    const double regret = next->level_ns / be_fastest_beside(slice, next, false)->level_ns;
    return fmin(next->size > place->size ? fmax(regret, BE_HARDLY_MATTERS) : regret, worst_regret);
}

static size_t list_points(const be_study *study, bool new, be_rule_point *points) {
    size_t count = 0;
    be_slice slice;
    for (size_t i = 0; be_study_slice(study, i, &slice); i++) {
        const be_study own = be_study_group(study, slice.group);
        BE_EACH_MEASUREMENT(m, &own) {
            if (slice.is_new != new || !slice.fixed || !m->size || m->stage == BE_STAGE_CONFIRM ||
                count == MOST_POINTS || be_fastest_beside(&own, m, false) != m)
                continue;
            points[count].sizes = be_slice_point(&slice, m->size);
            for (int number = 0; number < BE_MOST_ALTERNATIVES; number++)
                points[count].regrets[number] = regret_at(&own, number, m);
            count++;
        }
    }
    return count;
}

static be_status fit(const be_study *study, be_rule_point *points, be_advised_rule *advised,
                     be_error *error) {
    const size_t count = list_points(study, false, points);
    if (!count)
        return BE_FAIL(error, BE_FAILED, "there is no advice, since nothing was measured");
    BE_TRY(be_rule_fit(points, count, be_alternative_count(study), &advised->rule, error));
    advised->on_new_points =
        be_rule_regret_on(&advised->rule, points, list_points(study, true, points));
    return BE_OK;
}

be_status be_rule_of(const be_study *study, be_advised_rule *advised, be_error *error) {
    *advised = (be_advised_rule){0};
    BE_TRY(be_check_advisable(study, error));
    if (*be_size_name(study, 1)) {
        be_rule_point *points = calloc(MOST_POINTS, sizeof *points);
        const be_status status = points ? fit(study, points, advised, error) : BE_NO_MEMORY(error);
        free(points);
        return status;
    }
    be_switches switches;
    be_switches_find(study, &switches);
    be_rule *rule = &advised->rule;
    for (size_t i = switches.count; i-- > 1;)
        rule->at[rule->count++] =
            (be_clause){{1, 0}, false, (double)switches.at[i].from, switches.at[i].number};
    rule->otherwise = switches.count ? switches.at->number : 0;
    return BE_OK;
}
