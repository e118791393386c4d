#include "stats/faster.h"

#include "records/measurement.h"
#include "runtime/executor.h"

#include <breakeven/pool.h>

double be_resources(const be_config *config) {
    /* Among equals the plainest wins: persistent threads, one share each, placed compactly. */
    const double fuss = (config->chunk != 0) + (config->pin != BE_PIN_COMPACT) +
                        (be_launching_of(config) != BE_LAUNCH_DEFAULT) +
                        (config->threads > 1 && !be_executor_of(config)->fork_join);
    const bool on_gpu = config->streams && config->executor;
    return config->threads + (on_gpu ? BE_POOL_MAX_THREADS : 0) + config->streams / 64.0 +
           fuss / 256;
}

/* Names settle an exact tie, so that the order of the list does not. */
static bool is_preferred(const be_timing *a, const be_timing *b) {
    if (be_resources(a->config) != be_resources(b->config))
        return be_resources(a->config) < be_resources(b->config);
    if (a->ns != b->ns || !a->measured || !b->measured)
        return a->ns < b->ns;
    return strverscmp(a->measured->label, b->measured->label) < 0;
}

size_t be_recommend(const be_timing *timings, size_t count) {
    const be_timing *const end = timings + count, *fastest = timings;
    for (const be_timing *next = timings; next < end; next++)
        fastest = next->ns < fastest->ns ? next : fastest;
    const be_timing *best = fastest;
    for (const be_timing *next = timings; next < end; next++)
        if (be_is_no_worse(be_exactly(next->ns / fastest->ns)) && is_preferred(next, best))
            best = next;
    return (size_t)(best - timings);
}
