#include "subjects/alternatives/limits.h"

#include "stats/choice.h"
#include "subjects/command/where.h"

/* One that is this far behind, is falling further behind, and whose own time grows by at least this
 * power of the size, may use only this share of the budget for a call. */
static const double far_behind = 4, growing_power = 0.7, loser_share = 0.01;

/* Any other may use this share of a budget that was asked for, but at least a second. */
static const double call_share = 0.25, least_allowed_ns = 1e9, usual_allowed_ns = 60e9;

static const be_study *study_of(const be_alternative_race *race) {
    return be_runner_study(&race->runner);
}

/* Its measurement at the largest size of the grid up to this one, or NULL. */
static const be_measurement *last_up_to(const be_study *slice, int number, uint64_t size) {
    const be_measurement *last = NULL;
    BE_EACH_MEASUREMENT(m, slice) {
        if (m->number == number && m->stage == BE_STAGE_GRID && m->size <= size &&
            (!last || m->size > last->size))
            last = m;
    }
    return last;
}

static double call_ns(const be_measurement *m) {
    return m->samples.sense == BE_TIME ? m->level_ns : m->first_effort.own_ns;
}

static double behind(const be_study *slice, const be_measurement *m) {
    return m->level_ns / be_fastest_beside(slice, m, false)->level_ns;
}

/* The power of the size by which its time has lately grown; 0 if that is not known. */
static double power_of(const be_study *slice, const be_measurement *last, uint64_t step) {
    const be_measurement *before = last_up_to(slice, last->number, last->size / step);
    return before ? log(call_ns(last) / call_ns(before)) /
                        log((double)last->size / (double)before->size)
                  : 0;
}

static double expected_ns(const be_study *slice, const be_measurement *last, uint64_t size) {
    return call_ns(last) *
           pow((double)size / (double)last->size, fmin(fmax(power_of(slice, last, 2), 1), 4));
}

/* One with a large fixed cost is far behind too, but its time hardly grows, and it may yet win. */
static bool has_lost(const be_study *slice, const be_measurement *last) {
    const be_measurement *before = last_up_to(slice, last->number, last->size / 4);
    return before && power_of(slice, last, 4) > growing_power &&
           behind(slice, last) > fmax(far_behind, behind(slice, before));
}

static double allowed_ns(const be_alternative_race *race, const be_study *slice,
                         const be_measurement *last) {
    if (has_lost(slice, last))
        return loser_share * race->budget_ns;
    if (!race->asked->own_timeout)
        return race->program.timeout_ns;
    return race->program.every_size ? usual_allowed_ns
                                    : fmax(least_allowed_ns, call_share * race->budget_ns);
}

/* The least size along the slice at which it has failed, or at which both sizes are at least those
 * of a failure. */
static uint64_t failure_limit(const be_alternative_race *race, int number) {
    const unsigned axis = race->slice.axis;
    uint64_t limit = UINT64_MAX;
    const json_t *failure;
    BE_JSON_EACH(failure, json_object_get(study_of(race)->facts, "dropped")) {
        const json_t *sizes = json_object_get(failure, "sizes");
        if (be_json_number_at(failure, "entrant") == number &&
            (uint64_t)json_integer_value(json_array_get(sizes, !axis)) <= race->slice.fixed)
            limit = BE_MIN(limit, (uint64_t)json_integer_value(json_array_get(sizes, axis)));
    }
    return limit;
}

void be_set_limits(be_alternative_race *race) {
    const be_study slice = be_study_group(study_of(race), race->slice.group);
    const be_list *sizes = &race->slice.sizes;
    for (int number = 0; (size_t)number < race->runner.search.count; number++) {
        const be_measurement *last = last_up_to(&slice, number, UINT64_MAX);
        uint64_t *limit = &race->limits[number];
        *limit = failure_limit(race, number);
        for (size_t at = 0; last && at < sizes->count; at++)
            if (sizes->values[at] > last->size &&
                expected_ns(&slice, last, sizes->values[at]) > allowed_ns(race, &slice, last))
                *limit = BE_MIN(*limit, sizes->values[at]);
    }
}

/* A failure below a size that has worked says nothing of larger ones. */
be_status be_note_drop_outs(be_alternative_race *race, const be_task *task, be_error *error) {
    for (int number = 0; (size_t)number < race->runner.search.count; number++) {
        const be_study slice = be_study_group(study_of(race), race->slice.group);
        const be_measurement *last = last_up_to(&slice, number, UINT64_MAX);
        if (!task->cases[number] || be_may_run(&race->runner, number, task->size) ||
            (last && last->size > task->size))
            continue;
        const json_t *known = json_object_get(study_of(race)->facts, "dropped");
        json_t *all = known ? json_deep_copy(known) : json_array();
        const be_size_pair sizes = be_slice_point(&race->slice, task->size);
        json_array_append_new(all, json_pack("{si s[II]}", "entrant", number, "sizes",
                                             (json_int_t)sizes.at[0], (json_int_t)sizes.at[1]));
        BE_TRY(be_bench_facts(race->runner.bench, json_pack("{so}", "dropped", all), error));
    }
    return BE_OK;
}

be_status be_note_left_out(be_alternative_race *race, be_error *error) {
    const be_list *sizes = &race->slice.sizes;
    for (int number = 0; (size_t)number < race->runner.search.count; number++) {
        const be_study slice = be_study_group(study_of(race), race->slice.group);
        const be_measurement *last = last_up_to(&slice, number, UINT64_MAX);
        const uint64_t *next = sizes->values;
        while (last && next < sizes->values + sizes->count && *next <= last->size)
            next++;
        if (!last || next == sizes->values + sizes->count || *next >= failure_limit(race, number) ||
            !be_is_allowed(&race->program, (size_t)number, *next))
            continue;
        const be_text time = be_format_ns(expected_ns(&slice, last, *next));
        const be_text why =
            has_lost(&slice, last)
                ? be_textf("it is far behind, and not catching up")
                : be_textf("a call would take an estimated %s; --timeout allows more", time.text);
        BE_TRY(be_journal_note(
            race->runner.bench->journal, BE_UNAVAILABLE,
            be_textf("%s and above", be_run_subject(&race->runner, *next, number).text).text,
            why.text, error));
    }
    return BE_OK;
}
