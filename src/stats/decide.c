/* Taken size by size, noise would make the choice flap between near-equals. So the table is the
 * cheapest path over a fine grid of sizes, where a worse config and a change of config both cost.
 */
#include "stats/decide.h"

#include "runtime/executor.h"
#include "stats/faster.h"

#include <math.h>

enum { MOST_STEPS = 400 };

static const double step = 1.1;
static const double wasteful_cost = 0.015; /* as good, but another config uses less */
static const double change_cost = 0.2;
/* Unpinned threads are as quick as pinned ones until the scheduler puts two on one CPU, and then
 * take up to twice as long. A few processes can miss that. */
static const double unpinned_risk = 1.2;

/* What each config costs the path at one size. One that was not measured there is ruled out. */
static void price(const be_tuning *tuning, bool all, uint64_t size, double *costs) {
    be_timing timings[BE_MAX_CURVES];
    double best_ns = INFINITY;
    for (size_t i = 0; i < tuning->count; i++) {
        const be_curve *curve = &tuning->curves[i];
        const bool usable =
            (all || be_curve_is_offered(curve)) && be_curve_reaches(tuning, curve, size);
        timings[i] =
            (be_timing){&curve->config, usable ? be_curve_cost(curve, size).ns : INFINITY, NULL};
        if (be_config_has(&curve->config, BE_ON_PLACED_THREADS) && curve->config.pin == BE_PIN_NONE)
            timings[i].ns *= unpinned_risk;
        best_ns = fmin(best_ns, timings[i].ns);
    }
    const double least = be_resources(timings[be_recommend(timings, tuning->count)].config);
    for (size_t i = 0; i < tuning->count; i++) {
        const double excess = log(timings[i].ns / (BE_NO_WORSE_MARGIN * best_ns));
        const bool leanest = excess <= 0 && be_resources(timings[i].config) == least;
        costs[i] = leanest ? 0 : wasteful_cost + fmax(excess, 0);
    }
}

static unsigned cheapest(const double *totals, size_t count) {
    unsigned best = 0;
    for (unsigned i = 1; i < count; i++)
        if (totals[i] < totals[best])
            best = i;
    return best;
}

/* Two significant digits, which is as exactly as a boundary is known. */
static uint64_t next_size(uint64_t size) {
    const double next = ceil((double)size * step), unit = pow(10, fmax(0, floor(log10(next)) - 1));
    return (uint64_t)(round(next / unit) * unit);
}

static void decide_among(be_tuning *tuning, bool all) {
    uint64_t sizes[MOST_STEPS];
    unsigned char next[MOST_STEPS][BE_MAX_CURVES] = {0};
    double totals[BE_MAX_CURVES] = {0}, costs[BE_MAX_CURVES];
    size_t steps = 0;
    for (uint64_t size = be_tuning_smallest(tuning);
         size <= be_tuning_largest(tuning) && steps < MOST_STEPS; size = next_size(size))
        sizes[steps++] = size;
    /* From the largest size down, so that the path can be read off from the smallest up. */
    for (size_t at = steps; at-- > 0;) {
        const unsigned other = cheapest(totals, tuning->count);
        const double changed = totals[other] + change_cost;
        price(tuning, all, sizes[at], costs);
        for (unsigned i = 0; i < tuning->count; i++) {
            next[at][i] = (unsigned char)(changed < totals[i] ? other : i);
            totals[i] = fmin(totals[i], changed) + costs[i];
        }
    }
    tuning->range_count = 1;
    tuning->froms[0] = 0;
    unsigned pick = tuning->picks[0] = cheapest(totals, tuning->count);
    for (size_t at = 0; at + 1 < steps && tuning->range_count < BE_MAX_RANGES; at++) {
        if (next[at][pick] == pick)
            continue;
        tuning->froms[tuning->range_count] = sizes[at + 1];
        tuning->picks[tuning->range_count++] = pick = next[at][pick];
    }
}

void be_decide(be_tuning *tuning) {
    decide_among(tuning, false);
}

/* Returns the sum of the logarithms of its picks' times. */
static double decide_schedule(const be_tuning *tuning, bool chunked, be_tuning *pragma) {
    *pragma = *tuning;
    pragma->count = 1;
    for (const be_curve *curve = tuning->curves; curve < tuning->curves + tuning->count; curve++)
        if (curve > tuning->curves && be_executor_of(&curve->config)->schedule &&
            (curve->config.chunk != 0) == chunked)
            pragma->curves[pragma->count++] = *curve;
    decide_among(pragma, true);
    double total = 0;
    for (size_t at = 0; at < tuning->curves->count; at++) {
        const uint64_t size = tuning->curves->sizes[at];
        total += log(be_curve_cost(be_tuning_pick(pragma, size), size).ns);
    }
    return total;
}

bool be_decide_pragma(const be_tuning *tuning, be_tuning *pragma) {
    const double even = decide_schedule(tuning, false, pragma);
    if (pragma->count == 1)
        return false;
    if (decide_schedule(tuning, true, pragma) > even - change_cost)
        decide_schedule(tuning, false, pragma);
    return true;
}
