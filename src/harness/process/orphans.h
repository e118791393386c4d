/* Processes that a command has left behind. */
#ifndef BE_HARNESS_PROCESS_ORPHANS_H
#define BE_HARNESS_PROCESS_ORPHANS_H

#include <stdbool.h>

/* Makes them this process's children. It leaves its parent's process group, so that it lives to end
 * them even if that group is killed, and it gets SIGTERM when its parent ends. */
void be_adopt_orphans(void);

/* After that, Ctrl-Z stops only the parent. This returns once the parent runs. */
void be_pause_with_parent(void);

/* If this process has adopted orphans, ends and reaps them, and their children in turn. They are
 * its children in other sessions, as every command has its own. Returns whether any was running. */
bool be_end_orphans(void);

#endif
