#include "report/sections/between_start.h"

#include "stats/choice.h"
#include "stats/duels.h"
#include "stats/start_cost.h"

/* Below this, a first call pays only for cold caches, and is not worth a sentence. */
static const double notable_ns = 0.5e6;

/* The last row of two sizes reaches the largest of both. */
static be_study largest_slice(const be_study *study, be_slice *found) {
    be_slice slice;
    be_study_slice(study, 0, found);
    for (size_t i = 1; be_study_slice(study, i, &slice) && slice.axis && !slice.is_new; i++)
        *found = slice;
    return be_study_group(study, found->group);
}

/* Its largest lead in time over the best of those that start sooner. */
static be_duel largest_lead(const be_study *study, const be_study *slice, int number) {
    be_duel duel = {0};
    const double own_ns = be_start_cost_of(study, number).first_ns;
    BE_EACH_MEASUREMENT(m, slice) {
        const be_measurement *rival = NULL;
        BE_EACH_MEASUREMENT(other, slice) {
            if (m->number == number && m->stage == BE_STAGE_GRID && other->race == m->race &&
                be_start_cost_of(study, other->number).first_ns < own_ns &&
                (!rival || be_is_ahead(other, rival)))
                rival = other;
        }
        if (rival && m->size > duel.size && be_outcome_of(be_duel_of(rival, m).ratio) == BE_FASTER)
            duel = be_duel_in(study, rival, m);
    }
    return duel;
}

static be_text place_text(const be_study *study, const be_slice *slice, uint64_t size) {
    return slice->fixed ? be_textf("%s=%s, %s=%s", be_size_name(study, 0),
                                   be_format_count((double)slice->fixed).text,
                                   be_size_name(study, 1), be_format_count((double)size).text)
                        : be_format_count((double)size);
}

static json_t *present_one(be_section *section, const be_slice *slice, const be_study *records,
                           int number) {
    const be_study *study = section->study;
    const be_start_cost cost = be_start_cost_of(study, number);
    const be_text name = be_alternative_name(study, number);
    const be_duel duel = largest_lead(study, records, number);
    const double calls =
        duel.baseline
            ? be_calls_to_repay(&duel, cost.first_ns -
                                           be_start_cost_of(study, duel.baseline->number).first_ns)
            : 0;
    if (cost.first_ns > notable_ns)
        be_headline(
            section, "%s pays %s once, in its first call%s", name.text,
            be_format_ns(cost.first_ns).text,
            duel.baseline && calls > 0
                ? be_textf(". At %s its lead over %.60s repays that after an estimated %s call%s",
                           place_text(study, slice, duel.size).text, duel.baseline->label,
                           be_format_count(calls).text, calls == 1 ? "" : "s")
                      .text
                : "");
    return json_pack("{so sf sf sI so so}", "alternative", be_json_text(name.text), "load_ns",
                     cost.load_ns, "first_call_ns", cost.first_ns, "processes",
                     (json_int_t)cost.processes, "repaid_after_calls",
                     be_json_size((uint64_t)fmin(calls, 1e15)), "repaid_at",
                     be_json_size(calls > 0 ? duel.size : 0));
}

static void present_one_call(be_section *section, const be_slice *slice, const be_study *records,
                             bool notable) {
    json_t *ranges = json_array();
    be_path words = {""};
    const be_measurement *last = NULL;
    for (const uint64_t *size = slice->sizes.values;
         size < slice->sizes.values + slice->sizes.count; size++) {
        const be_measurement *best = NULL;
        for (int number = 0; !best && number < BE_MOST_ALTERNATIVES; number++)
            best = be_measured_at(records, number, *size);
        best =
            best ? be_fastest_once(section->study, records, best, last ? last->number : -1) : NULL;
        if (!best || (last && last->number == best->number))
            continue;
        words =
            be_pathf("%s%s%s %s %s", words.text, last ? "; " : "", best->label,
                     last ? "from about" : "from", place_text(section->study, slice, *size).text);
        json_array_append_new(
            ranges, json_pack("{sI ss}", "from", (json_int_t)*size, "alternative", best->label));
        last = best;
    }
    if (!notable)
        be_remark(section, "none pays more than %s extra in its first call",
                  be_format_ns(notable_ns).text);
    else if (last)
        be_headline(section, "for one call in a new process, the estimate is: %s",
                    json_array_size(ranges) > 1 ? words.text
                                                : be_textf("%s at every size", last->label).text);
    json_object_set_new(section->findings, "one_call", ranges);
}

void be_present_start_costs(be_section *section) {
    const be_study *study = section->study;
    be_slice slice;
    const be_study records = largest_slice(study, &slice);
    json_t *list = json_array();
    bool notable = false;
    be_start_cost least = {.processes = SIZE_MAX, .load_ns = INFINITY};
    for (int number = 0; number < be_alternative_count(study); number++) {
        const be_start_cost cost = be_start_cost_of(study, number);
        if (!cost.processes)
            continue;
        json_array_append_new(list, present_one(section, &slice, &records, number));
        notable |= cost.first_ns > notable_ns;
        least.processes = BE_MIN(least.processes, cost.processes),
        least.load_ns = fmin(least.load_ns, cost.load_ns);
    }
    json_object_set_new(section->findings, "start_up", list);
    present_one_call(section, &slice, &records, notable);
    if (least.load_ns > 20e6 && isfinite(least.load_ns))
        be_remark(section,
                  "every process also takes %s to load. An import counts for one alternative only "
                  "inside its function",
                  be_format_ns(least.load_ns).text);
    if (least.processes < BE_LEAST_PROCESSES)
        be_remark(section,
                  "some ran in only %zu process%s, so the intervals miss what differs between "
                  "processes; a larger --budget gives more",
                  least.processes, least.processes == 1 ? "" : "es");
}
