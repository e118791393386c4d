/* Racing a command's best combinations over its sizes, to find their break-even. */
#ifndef BE_SUBJECTS_COMMAND_SIZES_H
#define BE_SUBJECTS_COMMAND_SIZES_H

#include "subjects/command/runner.h"

/* So many combinations are all raced at every size. Of more, only those near the winner are. */
enum { BE_MOST_BY_SIZE = 12 };

be_status be_race_sizes(be_runner *runner, size_t winner, be_error *error);

#endif
