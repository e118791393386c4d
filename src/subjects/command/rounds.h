/* A command as a subject of the search. */
#ifndef BE_SUBJECTS_COMMAND_ROUNDS_H
#define BE_SUBJECTS_COMMAND_ROUNDS_H

#include "search/run.h"
#include "subjects/command/runner.h"

/* A question that has all that commands share. */
be_search be_runner_question(be_runner *runner, const char *group, int race);

/* Runs combinations until the runner's question is answered, or so much time has passed. */
be_status be_runner_search(be_runner *runner, double budget_ns, be_error *error);

/* The same for a subject that carries out the tasks itself. The run needs only its functions for
 * that. */
be_status be_runner_follow(be_runner *runner, be_search_run run, double budget_ns, be_error *error);

#endif
