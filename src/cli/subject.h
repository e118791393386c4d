/* What a command measures: a workload or a plug-in, its parameters, and the user's files. */
#ifndef BE_CLI_SUBJECT_H
#define BE_CLI_SUBJECT_H

#include "cli/input.h"
#include "cli/profiles.h"
#include "subjects/workload/dataset.h"

typedef struct cli_subject {
    be_problem problem;
    cli_input input;
    cli_profile profile; /* in which the problem's tuning lives */
} cli_subject;

/* A built-in workload by name, or a plug-in by path. */
be_status cli_find_workload(const char *name, be_workload *workload, be_error *error);

/* For commands with several workloads: the problem with those of the --params that it has, which
 * are marked in taken. cli_check_taken then fails for any that no workload had. */
be_status cli_loose_problem(const cli_options *options, const be_workload *workload,
                            const be_input *input, bool *taken, be_problem *problem,
                            be_error *error);
be_status cli_check_taken(const cli_options *options, const bool *taken, be_error *error);

/* The workload's problem, which must have every --param. */
be_status cli_strict_problem(const cli_options *options, const be_workload *workload,
                             be_problem *problem, be_error *error);

/* Both call a function with an operand's subject: in a command with the first operand's, and in a
 * measuring process with the one that was ordered. */
be_status cli_with_subject(const cli_options *options,
                           be_status (*body)(const cli_options *, const cli_subject *, be_error *),
                           be_error *error);
be_status cli_measure_subject(const cli_options *options, be_bench *bench,
                              be_status (*body)(const cli_options *, const cli_subject *,
                                                be_bench *, be_error *),
                              be_error *error);

/* Checks that --output can be written, before any time is spent. */
be_status cli_check_output(const cli_options *options, const be_workload *workload,
                           be_error *error);

/* Writes --output. Without that option, it delivers nothing. */
be_delivery cli_delivery(const cli_options *options);

#endif
