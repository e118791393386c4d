/* What a command measures: a workload or a plug-in, its parameters, and the user's files. */
#ifndef BE_CLI_SUBJECT_H
#define BE_CLI_SUBJECT_H

#include "cli/options.h"

/* A built-in workload by name, or a plug-in by path. */
be_status cli_find_workload(const char *name, be_workload *workload, be_error *error);

/* Reads --input, if it was given, and prints its note. Free the input in any case. */
be_status cli_load_input(const cli_options *options, const be_workload *workload, be_input *input,
                         be_error *error);
void cli_free_input(be_input *input);

/* For commands with several workloads: the problem with those of the --params that it has, which
 * are marked in taken. cli_check_taken then fails for any that no workload had. */
be_status cli_loose_problem(const cli_options *options, const be_workload *workload,
                            const be_input *input, bool *taken, be_problem *problem,
                            be_error *error);
be_status cli_check_taken(const cli_options *options, const bool *taken, be_error *error);

/* Calls body with the first operand's problem, which must have every --param. Its instruction set
 * is for the session to fill in. */
be_status cli_with_problem(const cli_options *options,
                           be_status (*body)(const cli_options *, be_problem *, be_error *),
                           be_error *error);

/* Checks that --output can be written, before any time is spent. Without it, delivers nothing. */
be_status cli_plan_output(const cli_options *options, const be_workload *workload,
                          be_delivery *delivery, be_error *error);

#endif
