#include "compare/machines.h"

#include "stats/faster.h"

const be_measurement *be_best_at(const be_study *study, uint64_t size) {
    const be_measurement *best = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == size && be_on_curve(m) && be_runs_on_host_data(be_executor_of(&m->config)) &&
            (!best ||
             be_samples_cycle(&m->samples).median < be_samples_cycle(&best->samples).median))
            best = m;
    }
    return best;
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
        bool shared = m->size > match->size;
        for (size_t i = 0; shared && i < all->count; i++)
            shared = !match->studies[i] || serial_at(match->studies[i], m->size);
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

size_t be_fastest_machine(const be_measurement *const *each, size_t count, double *lead) {
    be_interval first = be_exactly(INFINITY), second = first;
    size_t fastest = 0;
    for (size_t i = 0; i < count; i++) {
        const be_interval time =
            each[i] ? be_samples_cycle(&each[i]->samples) : be_exactly(INFINITY);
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
