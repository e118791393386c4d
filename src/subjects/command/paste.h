/* A run as a line to paste into a shell. */
#ifndef BE_SUBJECTS_COMMAND_PASTE_H
#define BE_SUBJECTS_COMMAND_PASTE_H

#include "subjects/command/template.h"

/* The line has the run's variables, its steps and its input. An input that has no name, such as a
 * pipe's, is first saved as `copy`. *line is from malloc. */
be_status be_line_to_paste(const be_program *program, const be_setting *setting, const char *copy,
                           char **line, be_error *error);

#endif
