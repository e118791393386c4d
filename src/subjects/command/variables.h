/* The environment of one run. */
#ifndef BE_SUBJECTS_COMMAND_VARIABLES_H
#define BE_SUBJECTS_COMMAND_VARIABLES_H

#include "subjects/command/template.h"

/* How it differs from ours, as {NAME: value}. An empty value unsets the variable. NULL without
 * memory. */
json_t *be_variables_of(const be_setting *setting);

/* Those that set the thread counts of libraries, in the same form; none for 0. */
json_t *be_thread_variables(unsigned threads);

/* Changes this process's own, so call it in the child. */
be_status be_set_variables(const be_setting *setting, be_error *error);

#endif
