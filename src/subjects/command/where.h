/* The conditions of --where, such as: tile * unroll <= 256 && mode != 'auto'. */
#ifndef BE_SUBJECTS_COMMAND_WHERE_H
#define BE_SUBJECTS_COMMAND_WHERE_H

#include "subjects/command/template.h"

/* BE_INVALID if one cannot be read or worked out, or if they leave nothing to tune. */
be_status be_check_conditions(const be_program *program, be_error *error);

/* Whether the combination meets them all at this size. */
bool be_is_allowed(const be_program *program, size_t combination, uint64_t size);

#endif
