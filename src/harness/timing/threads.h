/* The threads of this process that another runtime has made, seen through the kernel. */
#ifndef BE_HARNESS_TIMING_THREADS_H
#define BE_HARNESS_TIMING_THREADS_H

#include "runtime/machine/topology.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/types.h>

typedef struct be_threads {
    size_t count;
    pid_t ids[512];
    int cpus[512];
} be_threads;

/* Those, other than the caller, that are running or ready to. */
void be_running_threads(be_threads *threads);

/* Waits until there are none, for at most 20 ms. */
void be_await_quiet(void);

/* A new thread may start on its creator's CPU, and wait there for milliseconds while that spins for
 * it. In a running program they have long been moved apart. So between these two calls each
 * thread that shares a CPU is moved to a free one, and keeps its mask. */
typedef struct be_thread_spreader {
    const be_topology *topology;
    pid_t caller;
    be_threads known;
    atomic_bool stop;
    bool started;
    pthread_t thread;
} be_thread_spreader;

void be_thread_spreader_start(be_thread_spreader *spreader, const be_topology *topology);
void be_thread_spreader_stop(be_thread_spreader *spreader);

/* The process's CPU time. Left to itself, that counts running threads only at scheduler ticks. */
int64_t be_process_cpu_ns(const be_threads *running);

/* That of all threads but the caller, once they sleep. */
int64_t be_others_cpu_ns(void);

/* The threads that there are at one moment. */
typedef struct be_census {
    be_threads others;
    int64_t ended_ns; /* at least the CPU time of those that have ended */
} be_census;

void be_census_take(be_census *census);

/* Whether a thread has started since, even one that has ended again. */
bool be_census_grew(const be_census *census);

#endif
