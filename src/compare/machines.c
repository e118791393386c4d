#include "compare/machines.h"

#include "stats/faster.h"
#include "stats/pairs.h"

static bool competes(const be_measurement *m) {
    return be_on_curve(m) && be_runs_on_host_data(be_executor_of(&m->config));
}

/* A bit for each executor that was raced at the size; with 0, at any. */
static unsigned executors_at(const be_study *study, uint64_t size) {
    unsigned found = 0;
    BE_EACH_MEASUREMENT(m, study) {
        for (unsigned i = 0; be_executors[i] && (!size || m->size == size) && competes(m); i++)
            found |= (unsigned)be_config_is(&m->config, be_executors[i]) << i;
    }
    return found;
}

const be_measurement *be_best_at(const be_study *study, uint64_t size) {
    const be_measurement *best = NULL;
    if (executors_at(study, size) != executors_at(study, 0))
        return NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == size && competes(m) &&
            (!best || be_paired_ns(study, m) < be_paired_ns(study, best)))
            best = m;
    }
    return best;
}

be_interval be_match_time(const be_study *study, const be_measurement *m) {
    const be_interval own = be_samples_cycle(&m->samples);
    const double scale = be_paired_ns(study, m) / own.median;
    return (be_interval){scale * own.median, scale * own.low, scale * own.high};
}

static const be_measurement *serial_at(const be_study *study, uint64_t size) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == size && be_on_curve(m) && be_config_is(&m->config, &be_executor_serial))
            return m;
    }
    return NULL;
}

static const be_study *pattern_named(const be_results *results, const char *name) {
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            if (strcmp(pattern->kind, BE_SWEEP_KIND) == 0 && strcmp(pattern->name, name) == 0)
                return pattern;
        }
    }
    return NULL;
}

static void fill(const be_machines *all, const be_study *first, be_match *match) {
    *match = (be_match){.name = first->name,
                        .title = be_textf("%s%s", first->name, first->fresh ? "/warm" : "")};
    for (size_t i = 0; i < all->count; i++)
        match->studies[i] = pattern_named(&all->results[i], first->name);
    BE_EACH_MEASUREMENT(m, first) {
        bool shared = m->size > match->size && m->number == 0;
        for (size_t i = 0; shared && i < all->count; i++) {
            const be_measurement *serial =
                match->studies[i] ? serial_at(match->studies[i], m->size) : NULL;
            /* A workload of one name may have been given other data. */
            shared =
                !match->studies[i] || (serial && be_best_at(match->studies[i], m->size) &&
                                       fabs((double)serial->input_bytes - (double)m->input_bytes) <=
                                           0.05 * (double)m->input_bytes);
        }
        match->size = shared ? m->size : match->size;
    }
    for (size_t i = 0; match->size && i < all->count; i++) {
        match->best[i] = match->studies[i] ? be_best_at(match->studies[i], match->size) : NULL;
        match->serial[i] = match->studies[i] ? serial_at(match->studies[i], match->size) : NULL;
    }
}

static bool is_first_with(const be_machines *all, size_t side, const be_study *pattern) {
    size_t first = 0;
    while (pattern && first <= side && !pattern_named(&all->results[first], pattern->name))
        first++;
    return pattern && first == side;
}

bool be_match_at(const be_machines *all, size_t index, be_match *match) {
    for (size_t side = 0; side < all->count; side++) {
        BE_EACH_STUDY(study, &all->results[side]) {
            const be_study *const patterns[] = {study->fresh, study};
            for (size_t i = 0; i < BE_COUNT(patterns); i++) {
                if (is_first_with(all, side, patterns[i]) && index-- == 0) {
                    fill(all, patterns[i], match);
                    return true;
                }
            }
        }
    }
    return false;
}

size_t be_fastest_machine(const be_match *match, const be_measurement *const *each, double *lead) {
    be_interval first = be_exactly(INFINITY), second = first;
    size_t fastest = 0;
    for (size_t i = 0; i < BE_MAX_SIDES; i++) {
        const be_interval time =
            each[i] ? be_match_time(match->studies[i], each[i]) : be_exactly(INFINITY);
        if (time.median < first.median)
            second = first, first = time, fastest = i;
        else if (time.median < second.median)
            second = time;
    }
    const bool clear =
        second.low > first.high && be_outcome_of_medians(second.median, first.median) == BE_SLOWER;
    *lead = isinf(second.median) ? 0 : clear ? second.median / first.median : 1;
    return fastest;
}

bool be_did_same_work(const be_comparison *all) {
    static const char *const shapers[] = {"--param",   "--cache",  "--gap",
                                          "--callers", "--column", "the input's content"};
    for (size_t i = 1; i < all->run_count; i++)
        for (size_t key = 0; key < BE_COUNT(shapers); key++)
            if (strcmp(be_json_string_at(json_object_get(all->runs[0].header, "options"),
                                         shapers[key]),
                       be_json_string_at(json_object_get(all->runs[i].header, "options"),
                                         shapers[key])) != 0)
                return false;
    return true;
}
