/* The files that a command names, such as its program and its input. They are recorded so that a
 * tuning is not resumed with others. A file that a run changes is an output, and does not count. */
#ifndef BE_SUBJECTS_COMMAND_FILES_H
#define BE_SUBJECTS_COMMAND_FILES_H

#include "subjects/command/template.h"

/* Before a run: the files that it names, and when each was last changed. */
json_t *be_files_before(const be_program *program, const be_setting *setting);

/* After it: records what is new of them. Takes over the reference. */
be_status be_files_record(be_bench *bench, json_t *before, be_error *error);

/* Fails if a recorded file now has other content. */
be_status be_files_check(const be_study *study, be_error *error);

#endif
