#include "subjects/workload/sweep.h"

#include "stats/judgement.h"

#include <stdlib.h>

static be_status ask(be_explorer *explorer, const be_sweep *sweep, be_error *error) {
    be_search *search = &explorer->search;
    be_pair pairs[2 * BE_MAX_CONFIGS];
    bool threads = false;
    for (size_t i = 0; i < search->count; i++)
        threads |= be_is_cpu_choice(&explorer->configs[i]);
    for (int number = 1; (size_t)number < search->count; number++) {
        const be_config *config = &explorer->configs[number];
        be_candidate *candidate = &explorer->candidates[number];
        candidate->family = be_family_of(config);
        /* A quick run has time only for threads that last. */
        candidate->minor = candidate->family == BE_FAMILIES ||
                           (explorer->bench->quick && !be_executor_of(config)->fork_join);
        pairs[search->pair_count++] = (be_pair){.challenger = number};
        if (threads && be_config_has(config, BE_NEEDS_GPU))
            pairs[search->pair_count++] = (be_pair){.challenger = number, .best_cpu = true};
    }
    search->pairs = pairs;
    search->own_sizes = sweep->own_sizes;
    search->every_size = sweep->every_size;
    search->first_race = explorer->bench->races + 1;
    return be_explore(explorer, error);
}

be_status be_sweep_run(be_bench *bench, be_sweep *sweep, be_error *error) {
    be_explorer *explorer;
    be_status status =
        be_explorer_open(&explorer, bench, sweep->problem, &sweep->sizes, &sweep->configs, error);
    if (status == BE_OK)
        status = ask(explorer, sweep, error);
    free(explorer);
    return status;
}
