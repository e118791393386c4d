#ifndef BE_CLI_COMMAND_H
#define BE_CLI_COMMAND_H

#include "cli/options.h"
#include "cli/say.h"

/* What a command returns if a gate cannot be judged. It exits with 3. */
#define CLI_UNDECIDED ((be_status)7)

typedef struct cli_command {
    const char *name, *operands, *summary;
    unsigned bit;
    size_t least_operands, most_operands;
    bool takes_plugins; /* its operands may be paths of shared objects */
    /* BE_INVALID exits with 2, any other failure with 1. */
    be_status (*run)(const cli_options *options, be_error *error);
    /* For a command that runs studies: what each of their processes does. See options->order. */
    be_status (*measure)(const cli_options *options, be_bench *bench, be_error *error);
} cli_command;

extern const cli_command cli_experiments, cli_sweep, cli_run, cli_report, cli_machine, cli_list,
    cli_tune, cli_advise, cli_export, cli_compare, cli_between, cli_audit, cli_grade;

be_status cli_tune_program(const cli_options *options, be_error *error);
be_status cli_measure_program(const cli_options *options, be_bench *bench, be_error *error);

#endif
