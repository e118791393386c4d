/* What the library knows of this process's forks. */
#ifndef BE_RUNTIME_FORKS_H
#define BE_RUNTIME_FORKS_H

#include <stdbool.h>

/* How many times this process and its ancestors have been forked off. It is written only in a new
 * child, which has one thread. */
extern unsigned be_forks __attribute__((visibility("hidden")));

/* Whether one of those forks has left other threads behind. */
bool be_forks_lost_threads(void);

/* The one lock of the library's lists. A fork waits for it, so hold it only briefly. */
void be_lists_lock(void);
void be_lists_unlock(void);

/* Constructors with these priorities run before a program's own, which may already run a loop. */
enum { BE_FORKS_PRIORITY = 101, BE_USERS_OF_FORKS_PRIORITY };

#endif
