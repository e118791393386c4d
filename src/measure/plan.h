/* Which configurations a sweep enters. */
#ifndef BE_MEASURE_PLAN_H
#define BE_MEASURE_PLAN_H

#include "measure/sweep.h"

enum { BE_MAX_CHOSEN = 16, BE_DEFAULT_STREAMS = 4 };

/* Empty lists stand for the defaults. */
typedef struct be_choices {
    size_t executor_count;
    const be_executor *executors[BE_MAX_CHOSEN];
    be_list threads, streams;
    be_pin pin;
    bool memory_chosen;
    be_memory memory;
    uint64_t chunk;
} be_choices;

/* The thread counts that are tried unless others are chosen. */
be_list be_usual_threads(const be_machine *machine);

/* Serial, then each executor with each count that it takes. A second serial races the first. Unless
 * it is named, auto enters only if the workload is tuned. */
be_status be_field_plan(const be_machine *machine, const be_choices *choices, bool tuned,
                        be_field *field, be_error *error);

#endif
