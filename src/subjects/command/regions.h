/* Watching a command's OpenMP regions at each thread count, in runs of their own. */
#ifndef BE_SUBJECTS_COMMAND_REGIONS_H
#define BE_SUBJECTS_COMMAND_REGIONS_H

#include "subjects/command/runner.h"

enum { BE_LEAST_WATCHED_ROUNDS = 3 };

/* It varies the winner's thread count. */
be_status be_watch_regions(be_runner *runner, size_t winner, be_error *error);

#endif
