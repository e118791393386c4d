#include "stats/pairs.h"

#include "runtime/executor.h"

#include <math.h>

const be_measurement *be_first_of_config(const be_study *study, int number) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number == number && m->config.executor)
            return m;
    }
    return NULL;
}

bool be_on_curve(const be_measurement *m) {
    return m->stage == BE_STAGE_GRID && m->config.executor &&
           (m->serves.challenger == 0 || m->serves.challenger == m->number);
}

bool be_is_cpu_choice(const be_config *config) {
    return config->executor && be_config_is_cpu(config) && be_config_has(config, BE_TAKES_THREADS);
}

size_t be_pairs_list(const be_study *study, be_pair pairs[2 * BE_MAX_CONFIGS]) {
    bool threads = false;
    BE_EACH_MEASUREMENT(m, study) {
        threads |= be_is_cpu_choice(&m->config);
    }
    size_t count = 0;
    for (int number = 1; number < BE_MAX_CONFIGS; number++) {
        const be_measurement *first = be_first_of_config(study, number);
        if (first)
            pairs[count++] = (be_pair){.challenger = number};
        if (first && be_config_has(&first->config, BE_NEEDS_GPU) && threads)
            pairs[count++] = (be_pair){.challenger = number, .best_cpu = true};
    }
    return count;
}

static bool is_baseline(const be_measurement *m, be_pair pair) {
    return pair.best_cpu ? m->config.executor && be_config_is_cpu(&m->config)
                         : m->number == pair.baseline;
}

static bool serves(const be_measurement *m, be_pair pair) {
    return !m->serves.challenger || be_on_curve(m) ||
           (m->serves.challenger == pair.challenger && m->serves.best_cpu == pair.best_cpu);
}

void be_pair_duels(const be_study *study, be_pair pair, be_duels *duels) {
    const be_measurement *challengers[BE_MAX_DUELS], *baselines[BE_MAX_DUELS] = {0};
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number == pair.challenger && m->size && serves(m, pair) && count < BE_MAX_DUELS)
            challengers[count++] = m;
    }
    BE_EACH_MEASUREMENT(m, study) {
        for (size_t i = is_baseline(m, pair) ? 0 : count; i < count; i++)
            if (challengers[i]->race == m->race &&
                (!baselines[i] || m->level_ns < baselines[i]->level_ns))
                baselines[i] = m;
    }
    duels->count = 0;
    for (size_t i = 0; i < count; i++)
        if (baselines[i])
            be_duels_add(duels, be_duel_in(study, baselines[i], challengers[i]));
}

double be_paired_ns(const be_study *study, const be_measurement *m) {
    const be_measurement *serial = be_race_find(study, m->race, 0);
    return serial && serial != m
               ? be_samples_cycle(&serial->samples).median * be_duel_of(serial, m).ratio.median
               : be_samples_cycle(&m->samples).median;
}
