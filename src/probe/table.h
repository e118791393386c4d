/* The table that the probe fills in. Every process of a command maps the same one, so what has been
 * recorded outlives a crash. Its size is the cap on the probe's memory. Times are in ticks unless
 * their names say otherwise, and all numbers of records count from 1, so that 0 is none. */
#ifndef BE_PROBE_TABLE_H
#define BE_PROBE_TABLE_H

#include "base/base.h"
#include "base/clock.h"

#include <stdatomic.h>

#define BE_PROBE_VARIABLE "BREAKEVEN_PROBE"

enum {
    BE_MOST_PROCESSES_WATCHED = 1 << 14,
    BE_MOST_MAPPINGS = 1 << 15,
    BE_MOST_SITES = 1 << 15,
    BE_MOST_REGIONS = 1 << 13,
    BE_MOST_FRAMES = 48,
    BE_MOST_DRAWN_SPANS = 100000, /* after these, only lives and CUDA's are kept */
    BE_MOST_SPANS = 1 << 20,
    BE_PROBE_TEXT = 472
};

/* What a thread or a stream can be doing. The first ones are the kinds of cost. */
typedef enum be_activity {
    BE_THREAD_CREATE,
    BE_LOCK,
    BE_WAIT,
    BE_OPENMP,
    BE_PAGE_FAULTS,
    BE_CUDA_START,
    BE_CUDA_ALLOC,
    BE_CUDA_LAUNCH,
    BE_CUDA_SYNC,
    BE_CUDA_COPY,
    BE_COST_KINDS,
    BE_THREAD_LIFE = BE_COST_KINDS,
    BE_THREAD_JOIN,
    BE_GPU_KERNEL,
    BE_GPU_COPY,
    BE_ACTIVITIES
} be_activity;

/* The delays that are followed along the critical path: the first three kinds of cost, and sleep
 * whose cause the probe has not seen. */
enum { BE_UNSEEN_SLEEP = BE_WAIT + 1, BE_DELAYS };

typedef atomic_uint_least64_t be_counter;

/* Of one thread, or the sum of several. */
typedef struct be_thread_time {
    be_counter life_ns, cpu_ns, queued_ns; /* the last is spent waiting for a CPU */
} be_thread_time;

typedef struct be_probe_process {
    int32_t pid, parent;
    char name[32];
    bool forked;          /* it is a fork's parent or child, so some of its faults copy pages */
    uint64_t main_handle; /* its main thread's, as a site has it */
    uint64_t begin, end;  /* the end is 0 if it was killed, or replaced by exec */
    uint64_t user_ns, system_ns, faults, peak_bytes;
    uint64_t main_faults;       /* of the thread that ended it */
    uint64_t delays[BE_DELAYS]; /* how much sooner it would have ended without each */
    be_thread_time main_thread;
    uint64_t cuda_begin, cuda_end; /* the second is 0 unless all the GPU's records have come */
    uint64_t own_ticks;            /* that CUPTI took to start and to finish */
    be_counter kernel_ticks;
    char no_cuda[128]; /* why its use of CUDA could not be watched */
} be_probe_process;

/* A part of a program or a library in one process's memory. */
typedef struct be_probe_mapping {
    uint64_t start, end, offset;
    uint64_t identity; /* see identity.h */
    uint32_t generation, next;
    char path[BE_PROBE_TEXT];
} be_probe_mapping;

typedef struct be_probe_frame {
    uint64_t address; /* that a call returns to */
    uint32_t mapping;
    uint32_t slot; /* how many words above the site's `stack` that address is kept; 0: unknown */
} be_probe_frame;

/* The calls that one thread makes by one chain of callers. */
typedef struct be_probe_site {
    uint32_t kind, process, generation, next, depth, region;
    uint64_t stack, caller, thread;

    be_counter calls, first, last;
    be_counter ticks, longest; /* in the calls */
    be_counter overhead;       /* of those, what did not go to waiting for work */
    uint64_t object; /* if not 0, the process's sites of this kind and object are one cost */

    be_counter spinning; /* the part of a lock's overhead that a CPU is busy for */

    be_counter batches;     /* of threads that are created together and then joined */
    be_thread_time threads; /* that it has created */

    be_counter bytes;
    be_counter slow_bytes; /* that had to be faulted in again, or that were copied pageable */
    uint64_t low, high;    /* the addresses that those lay between */

    be_probe_frame frames[BE_MOST_FRAMES]; /* a region's first is its body */
} be_probe_site;

/* Two to each doubling of a call's length. The first has the calls that asked for one thread. */
enum { BE_LENGTH_BINS = 96, BE_OPEN_BITS = 24 };

/* What a site has besides, if it is an OpenMP region. All threads of a process share it. */
typedef struct be_probe_region {
    be_counter entries; /* its calls, shifted by BE_OPEN_BITS, plus those that are open */
    be_counter opened;
    be_counter streaks;         /* its calls that came after another region's */
    uint32_t own_threads;       /* the most that it has asked for by itself */
    uint32_t threads, runtime;  /* the default size of a team, and the runtime's mapping */
    char source[BE_PROBE_TEXT]; /* Clang's ";file;function;line;column;;" */
    uint64_t calls[BE_LENGTH_BINS], ticks[BE_LENGTH_BINS];
} be_probe_region;

typedef struct be_probe_span {
    uint64_t begin, end;
    uint32_t site, process, kind;
    uint32_t lane; /* the id of a thread or of a stream */
} be_probe_span;

typedef struct be_probe_table {
    bool regions_only; /* set before the command starts */
    /* Threads that ask at once can take these a little past their limits. */
    atomic_uint process_count, mapping_count, site_count, region_count, span_count;
    be_probe_process processes[BE_MOST_PROCESSES_WATCHED];
    be_probe_mapping mappings[BE_MOST_MAPPINGS];
    be_probe_site sites[BE_MOST_SITES];
    be_probe_region regions[BE_MOST_REGIONS];
    be_probe_span spans[BE_MOST_SPANS];
} be_probe_table;

_Static_assert(sizeof(be_probe_table) < 100 << 20, "the manual states this cap");

/* A counter that runs at a steady rate. Two readings of the clock would cost most of the 100 ns
 * that a region's call may be slowed by. In order, it is read only once all before it is done. */
#if defined(__x86_64__)
static inline uint64_t be_ticks(void) {
    return __builtin_ia32_rdtsc();
}

static inline uint64_t be_ticks_in_order(void) {
    __builtin_ia32_lfence();
    return be_ticks();
}
#elif defined(__aarch64__)
static inline uint64_t be_ticks(void) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}

static inline uint64_t be_ticks_in_order(void) {
    __asm__ volatile("isb" ::: "memory");
    return be_ticks();
}
#else
static inline uint64_t be_ticks(void) {
    return (uint64_t)be_now_ns();
}

static inline uint64_t be_ticks_in_order(void) {
    return be_ticks();
}
#endif

#endif
