#ifndef BE_SUBJECTS_COMMAND_EMPTY_REGION_H
#define BE_SUBJECTS_COMMAND_EMPTY_REGION_H

#include "subjects/command/template.h"

/* What an empty OpenMP region costs on this runtime, in a new process with the setting's variables.
 * With `before`, it is the cost of two regions in turn, the first on so many threads. 0 where that
 * cannot be had. */
double be_empty_region_ns(const char *runtime, const be_setting *setting, unsigned before,
                          unsigned threads);

#endif
