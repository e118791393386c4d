#ifndef BE_PROBE_THREADS_H
#define BE_PROBE_THREADS_H

#include <stdint.h>

/* When a thread of this process last began to run. */
uint64_t be_latest_thread_start(void);

#endif
