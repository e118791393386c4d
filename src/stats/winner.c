#include "stats/winner.h"

#include "stats/duels.h"
#include "stats/ranges.h"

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

const be_measurement *be_winner(const be_study *study) {
    const be_measurement *confirmed = recommend(study, BE_CONFIRMING_RACE);
    return confirmed ? confirmed : recommend(study, BE_SEARCH_RACE);
}

bool be_ties_with(const be_measurement *winner, const be_measurement *other) {
    const be_interval ratio = be_duel_of(winner, other).ratio;
    return be_is_no_worse(ratio) || be_outcome_of(ratio) != BE_SLOWER;
}

double be_least_in_search(const be_study *study, int number) {
    const be_measurement *m = be_race_find(study, BE_SEARCH_RACE, number);
    double least_ns = m ? INFINITY : 0;
    for (size_t i = 0; m && i < m->samples.count; i++)
        least_ns = fmin(least_ns, m->samples.ns[i]);
    return least_ns;
}
