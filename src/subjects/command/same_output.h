/* --same-output: only a combination that prints what the first one prints may win. */
#ifndef BE_SUBJECTS_COMMAND_SAME_OUTPUT_H
#define BE_SUBJECTS_COMMAND_SAME_OUTPUT_H

#include "subjects/command/runner.h"

/* A format for the label of one whose output is no standard. */
#define BE_OUTPUT_VARIES                                                                           \
    "--same-output: the output of %s differs between its own runs. Print what varies, such as a "  \
    "time, on stderr, or make it the --metric"

/* After a task, disqualifies those that differ at its size. It runs the first combination there if
 * it has to. Fails if that one's output differs between its own runs. */
be_status be_hold_to_first_output(be_runner *runner, const be_task *task, be_error *error);

#endif
