/* Processes that a command has left behind. */
#ifndef BE_HARNESS_PROCESS_ORPHANS_H
#define BE_HARNESS_PROCESS_ORPHANS_H

#include <stdbool.h>

/* If this process is a subreaper, ends and reaps all its children, and theirs in turn. So it must
 * have none of its own. Returns whether any was still running. */
bool be_end_orphans(void);

#endif
