/* From --threads, --streams, --knob and --env to what a command's tuning varies. */
#ifndef BE_CLI_KNOBS_H
#define BE_CLI_KNOBS_H

#include "cli/options.h"
#include "subjects/command/program.h"

/* Sets program->space, which the caller frees in any case. */
be_status cli_make_space(const cli_options *options, unsigned usable_cpus, be_program *program,
                         be_error *error);

/* Prints the values of each list in which a colon may have been meant otherwise. */
void cli_show_doubtful_lists(const cli_options *options, const json_t *space);

#endif
