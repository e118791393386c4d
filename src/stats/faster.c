#include "stats/faster.h"

#include "stats/pairs.h"

/* Where every time is noisy they all tie, and saving threads could cost any amount of time. */
static const double widest_tie = 1.25;

double be_resources(const be_config *config) {
    /* Among equals the plainest wins: persistent threads, one share each, placed compactly. */
    const double fuss = (config->chunk != 0) + (config->pin != BE_PIN_COMPACT) +
                        (be_launching_of(config) != BE_LAUNCH_DEFAULT);
    const bool on_gpu = config->streams && config->executor;
    return config->threads + (on_gpu ? BE_POOL_MAX_THREADS : 0) + config->streams / 64.0 +
           fuss / 256;
}

/* One thread and no GPU. */
static bool is_lone(const be_config *config) {
    return be_resources(config) < 2;
}

static be_outcome against(const be_timing *one, const be_timing *other) {
    return one->measured && other->measured && one->measured->race == other->measured->race
               ? be_outcome_of(be_duel_of(other->measured, one->measured).ratio)
               : be_outcome_of_medians(one->ns, other->ns);
}

size_t be_recommend(const be_timing *timings, size_t count) {
    const be_timing *const end = timings + count, *fastest = timings;
    for (const be_timing *next = timings; next < end; next++)
        fastest = next->ns < fastest->ns ? next : fastest;
    /* A noisy one ties with anything, but cannot be better than one that is known to be slower. */
    double slower_ns = INFINITY;
    for (const be_timing *next = timings; next < end; next++)
        if (against(next, fastest) == BE_SLOWER)
            slower_ns = fmin(slower_ns, next->ns);
    const be_timing *best = fastest;
    for (const be_timing *next = timings; next < end; next++)
        if (next->ns < slower_ns &&
            (next->ns <= widest_tie * fastest->ns || is_lone(next->config)) &&
            be_resources(next->config) < be_resources(best->config))
            best = next;
    return (size_t)(best - timings);
}
