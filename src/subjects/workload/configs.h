/* Which configs to race, in a sweep or a tuning. It goes by the executors' rows alone. */
#ifndef BE_SUBJECTS_WORKLOAD_CONFIGS_H
#define BE_SUBJECTS_WORKLOAD_CONFIGS_H

#include "subjects/workload/race.h"

#include "base/parse.h"

enum { BE_MAX_CHOSEN = 16 };

/* Empty lists stand for the defaults. */
typedef struct be_selection {
    size_t executor_count;
    const be_executor *executors[BE_MAX_CHOSEN];
    bool (*admits)(const be_executor *executor); /* optional: narrows the defaults */
    be_list threads, streams;
    be_pin pin;
    const char *memory; /* NULL: page-locked, and pageable too where that is staged */
    const char *wait, *launch;
    unsigned callers; /* who share the CPUs; 0: one */
    uint64_t chunk;
    bool sparse; /* of the usual thread counts, only the widest and every second one below it */
    bool tuned;  /* for a tuning: only what a profile may pick, and what it advises on */
} be_selection;

/* The thread counts that are tried unless others are chosen. */
be_list be_usual_threads(const be_machine *machine);

/* The baseline, then each executor with each count that it takes. Naming the baseline twice races
 * it against itself. One that needs a profile enters only if it is named, or the problem is tuned.
 */
be_status be_configs_list(const be_machine *machine, const be_problem *problem,
                          const be_selection *selection, be_configs *configs, be_error *error);

typedef enum be_variety {
    BE_NO_VARIANTS,
    BE_TUNED_VARIANTS,
    BE_WIDE_VARIANTS /* twice as fine and further out, to check a tuning against */
} be_variety;

/* The config with the other placements and the chunks that are worth trying at this size, as far as
 * its executor's row says that they are worth varying. */
void be_configs_vary(const be_machine *machine, const be_config *plain, uint64_t size,
                     be_variety variety, be_configs *variants);

/* Adds it with the other ways to launch and to wait that are worth trying under this pattern. */
void be_configs_vary_calls(const be_workload *workload, be_pattern pattern, const be_config *plain,
                           be_configs *variants);

#endif
