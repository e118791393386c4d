/* Runs of a command's combinations, and their records. Each run is journalled at once. */
#ifndef BE_SUBJECTS_COMMAND_RUNNER_H
#define BE_SUBJECTS_COMMAND_RUNNER_H

#include "search/tasks.h"
#include "subjects/command/launch.h"

typedef struct be_runner {
    be_bench *bench;
    const be_program *program;
    be_launcher *launcher;
    const char *place;  /* optional: stands before the size in a note, such as "m=64, n=" */
    double quickest_ns; /* the shortest run of the search, on the clock */
    double patience_ns; /* optional: that of every run but the first combination's; see be_launch */
    int64_t unbudgeted_ns; /* time that has passed, and that the search does not count */

    /* The question at hand. */
    be_search search;
    bool *chosen;        /* by number, the combinations that it is about; NULL: all */
    double later_visits; /* that the questions after it need, counted at the largest size */
    unsigned round;      /* the number that the records give to the first run of a visit */
} be_runner;

static inline const be_study *be_runner_study(const be_runner *runner) {
    return be_journal_study(runner->bench->journal);
}

/* A visit is a combination's runs in a row. With --setup it has enough for an interval, so that one
 * set-up usually does. */
static inline unsigned be_runs_a_visit(const be_program *program) {
    return program->steps[BE_SETUP] ? BE_MIN_SAMPLES : 1;
}

/* What a report needs to know of the program. */
json_t *be_program_facts(const be_bench *bench, const be_program *program);

/* Whether --where allows it, and it has not been left out. */
bool be_may_run(const be_runner *runner, int number, uint64_t size);

/* The first that may run, from this one on; or -1. */
int be_first_to_run(const be_runner *runner, int from, uint64_t size);

/* "4 threads, tile=32". No two combinations have the same. */
be_text be_combination_label(const be_runner *runner, int number);

/* One run that does not count. It fills the caches, shows a command that cannot work at all, and
 * tells whether the first run has work that later ones lack. */
be_status be_warm_up(be_runner *runner, int number, uint64_t size, be_error *error);

/* Of the search's combinations. The one that is set up goes first, and the others at random. */
void be_draw_order(be_runner *runner, size_t *order);

/* A run that fails leaves its combination out. This itself fails only if no run can be trusted.
 * For the patience, see be_launch. */
be_status be_visit(be_runner *runner, const be_task *task, int number, double patience_ns,
                   be_error *error);

/* For a subject that takes its samples itself. The measurement needs only those, its number and its
 * effort. */
be_status be_record_visit(be_runner *runner, const be_task *task, be_measurement m,
                          be_error *error);

/* One run as such a measurement. */
be_measurement be_measurement_of_run(const be_runner *runner, const be_launch *launch,
                                     bool disturbed, unsigned round);

/* Notes that a combination has failed at this size, and takes back its samples in this race. */
be_status be_note_failure(be_runner *runner, int race, const be_setting *setting, be_status status,
                          const be_error *cause, be_error *error);

/* "4 threads, tile=32 at 1000" */
be_text be_run_subject(const be_runner *runner, uint64_t size, int number);

/* Leaves a combination out at every size, with all its samples. That is no failure. */
be_status be_disqualify(be_runner *runner, int number, const char *why, be_error *error);

#endif
