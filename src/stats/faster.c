#include "stats/faster.h"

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

size_t be_recommend(const be_timing *timings, size_t count) {
    const be_timing *const end = timings + count, *fastest = timings;
    for (const be_timing *next = timings; next < end; next++)
        fastest = next->ns < fastest->ns ? next : fastest;
    const be_timing *best = fastest;
    for (const be_timing *next = timings; next < end; next++)
        if (be_is_no_worse(be_exactly(next->ns / fastest->ns)) &&
            be_resources(next->config) < be_resources(best->config))
            best = next;
    return (size_t)(best - timings);
}
