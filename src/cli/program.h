/* What `tune -- COMMAND`, `between` and `audit` share: the options of a program, and its session.
 */
#ifndef BE_CLI_PROGRAM_H
#define BE_CLI_PROGRAM_H

#include "cli/study.h"
#include "subjects/command/program.h"

/* Fills in all but its words or lines, which must be set, its space and its input's file. */
void cli_plan_runs(const cli_options *options, be_program *program);

/* The same, with the space that the options ask for. Free that in any case. */
be_status cli_plan_program(const cli_options *options, be_program *program, be_error *error);

/* In a measuring process. */
void cli_take_input(const cli_options *options, be_program *program);

/* Runs the study or resumes it, and publishes it. It needs only a name, a kind, a budget and its
 * alternatives. `judge` is optional, and has the last word. */
be_status cli_run_program(const cli_options *options, const be_program *program, cli_study study,
                          be_status (*judge)(const be_study *study, be_error *error),
                          be_error *error);

#endif
