#include "stats/winner.h"

#include "stats/duels.h"
#include "stats/ranges.h"

/* A second thread that does anything adds more than this to the busy CPUs. */
static const double least_added_cpus = 0.25;

static const be_measurement *recommend(const be_study *study, int race) {
    be_timing timings[BE_MOST_COMBINATIONS];
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == race && count < BE_MOST_COMBINATIONS)
            timings[count++] = (be_timing){&m->config, m->level_ns, m};
    }
    return count ? timings[be_recommend(timings, count)].measured : NULL;
}

/* The fastest of the search after this one, or NULL. */
static const be_measurement *next_best(const be_study *study, const be_measurement *last) {
    const be_measurement *best = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == BE_SEARCH_RACE && (!last || be_is_ahead(last, m)) &&
            (!best || be_is_ahead(m, best)))
            best = m;
    }
    return best;
}

size_t be_mark_finalists(const be_study *study, bool *finalists) {
    const be_measurement *const fastest = next_best(study, NULL), *m = fastest;
    size_t count = 0;
    for (int place = 0; m && place < BE_MOST_FINALISTS; place++, m = next_best(study, m))
        if (place < 2 || be_ties_with(fastest, m))
            finalists[m->number] = true, count++;
    m = recommend(study, BE_SEARCH_RACE);
    if (m && !finalists[m->number])
        finalists[m->number] = true, count++;
    return count;
}

bool be_is_won_clearly(const be_study *study) {
    const be_measurement *first = next_best(study, NULL),
                         *second = first ? next_best(study, first) : NULL;
    return !second || second->level_ns > be_allowance(1) * first->level_ns ||
           (be_is_exact(&first->samples) && be_is_exact(&second->samples));
}

const be_measurement *be_winner(const be_study *study) {
    const be_measurement *confirmed = recommend(study, BE_CONFIRMING_RACE);
    return confirmed ? confirmed : recommend(study, BE_SEARCH_RACE);
}

bool be_ties_with(const be_measurement *winner, const be_measurement *other) {
    const be_interval ratio = be_duel_of(winner, other).ratio;
    return be_is_no_worse(ratio) || be_outcome_of(ratio) != BE_SLOWER;
}

bool be_has_knobs_of(const json_t *space, const be_measurement *m, const be_measurement *winner) {
    return m->config.threads &&
           (!be_space_has_knobs(space) ||
            be_space_distance(space, (size_t)m->number, (size_t)winner->number) ==
                (size_t)(m->config.threads != winner->config.threads) +
                    (m->config.streams != winner->config.streams));
}

static double least_of(const be_measurement *m) {
    double least_ns = INFINITY;
    for (size_t i = 0; i < m->samples.count; i++)
        least_ns = fmin(least_ns, m->samples.ns[i]);
    return least_ns;
}

/* Between figures that never vary, any difference is real. Otherwise the other count has to be
 * clearly slower in the race that both were in, and even its best run has to be worse than the
 * winner's usual one. */
static bool are_alike(const be_measurement *winner, const be_measurement *in_race,
                      const be_measurement *other) {
    const double added_cpus = other->samples.busy_cpus - winner->samples.busy_cpus;
    if ((other->config.threads > winner->config.threads ? added_cpus : -added_cpus) >
        least_added_cpus)
        return false;
    if (be_is_exact(&winner->samples) && be_is_exact(&other->samples))
        return winner->time.median == other->time.median;
    return be_is_no_worse(be_exactly(least_of(other) / winner->time.median)) ||
           be_ties_with(in_race, other);
}

/* A finalist counts by its runs in the final. */
bool be_ignores_threads(const be_study *study, const json_t *space, const be_measurement *winner) {
    bool tried = false;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number == winner->number || !be_has_knobs_of(space, m, winner) ||
            m->config.streams != winner->config.streams ||
            (m->race < winner->race && be_race_find(study, winner->race, m->number)))
            continue;
        const be_measurement *beside = be_race_find(study, m->race, winner->number);
        if (beside && !are_alike(m->race < BE_FIRST_SIZE_RACE ? winner : beside, beside, m))
            return false;
        tried |= beside != NULL;
    }
    return tried;
}

double be_least_in_search(const be_study *study, int number) {
    const be_measurement *m = be_race_find(study, BE_SEARCH_RACE, number);
    return m ? least_of(m) : 0;
}
