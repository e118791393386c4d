#ifndef BE_RUNTIME_POOL_THREAD_H
#define BE_RUNTIME_POOL_THREAD_H

#include "runtime/machine/mask.h"

/* Starts a thread of the library's own, with a stack as large as the caller's, and on these CPUs
 * unless they are NULL. It blocks the signals sent to the process, which then reach the program's
 * threads. Returns what pthread_create does. */
int be_thread_start(pthread_t *thread, const be_mask *cpus, void *(*routine)(void *),
                    void *argument);

#endif
