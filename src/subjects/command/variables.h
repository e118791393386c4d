/* The environment of one run. */
#ifndef BE_SUBJECTS_COMMAND_VARIABLES_H
#define BE_SUBJECTS_COMMAND_VARIABLES_H

#include "subjects/command/template.h"

/* Changes this process's own, so call it in the child. */
be_status be_set_variables(const be_setting *setting, be_error *error);

/* The run as a line for a shell, from malloc; NULL without memory. Of the variables that carry the
 * thread count, it has those that this program is likely to read. */
char *be_shell_line(const be_program *program, const be_setting *setting);

#endif
