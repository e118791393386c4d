/* Tuning a whole command: its knobs, its sizes and its OpenMP regions. */
#ifndef BE_SUBJECTS_COMMAND_TUNE_H
#define BE_SUBJECTS_COMMAND_TUNE_H

#include "subjects/command/runner.h"

/* Beside the results, for the line to paste, if the command's input has no name. */
#define BE_INPUT_COPY "stdin"

/* It takes over the process's handling of the signals that end it, to end the command too. It goes
 * on from whatever the journal's study holds. */
be_status be_tune_program(be_bench *bench, const be_program *program, be_error *error);

/* Records a combination's command line as the fact "best_command", once a shell has run it. */
be_status be_try_line(be_runner *runner, size_t winner, be_error *error);

/* Fails if the study's runs were of another program, other input or other combinations. */
be_status be_check_resumable(const be_study *study, const be_program *program, be_error *error);

#endif
