/* A command as a subject of the search. Each run is a process, and is journalled at once. */
#ifndef BE_SUBJECTS_COMMAND_ROUNDS_H
#define BE_SUBJECTS_COMMAND_ROUNDS_H

#include "search/question.h"
#include "subjects/command/launch.h"

typedef struct be_runner {
    be_bench *bench;
    const be_program *program;
    be_metric *metric;
    double quickest_ns; /* the shortest run of the search, on the clock */

    /* The question at hand. */
    be_search search;
    bool *chosen;      /* by number, the combinations that it is about; NULL: all */
    double later_runs; /* that the questions after it need, counted at the largest size */
    unsigned round;
} be_runner;

/* A question that has all that commands share. */
be_search be_runner_question(be_runner *runner, const char *group, int race);

/* Runs combinations until the runner's question is answered, or so much time has passed. */
be_status be_runner_search(be_runner *runner, double budget_ns, be_error *error);

/* Notes that a run has failed, and takes back that combination's samples in this race. */
be_status be_run_failed(be_runner *runner, int race, uint64_t size, int number, be_status status,
                        const be_error *cause, be_error *error);

/* The best combination is sought at the largest of the sizes; 0 without any. */
static inline uint64_t be_program_size(const be_program *program) {
    return program->sizes.count ? program->sizes.values[program->sizes.count - 1] : 0;
}

#endif
