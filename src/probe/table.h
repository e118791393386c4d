/* The table that the probe fills in. Every process of the command maps the same one. */
#ifndef BE_PROBE_TABLE_H
#define BE_PROBE_TABLE_H

#include "base/base.h"
#include "base/clock.h"

#include <stdatomic.h>

#define BE_PROBE_VARIABLE "BREAKEVEN_REGIONS"

/* Two to each doubling of a call's length. */
enum { BE_LENGTH_BINS = 96 };

enum { BE_MOST_REGIONS = 2048, BE_PROBE_TEXT = 512 };

/* A call's ticks are rounded to one of 128 steps in each doubling, so that one addition counts
 * both the call and its time. */
enum { BE_STEP_BITS = 7, BE_PROBE_STEPS = BE_LENGTH_BINS << (BE_STEP_BITS - 1) };

typedef struct be_probe_region {
    atomic_uint_least64_t key; /* of its file and address; 0: the place is free */
    uint64_t address, caller;  /* of its body and of its call, as the file numbers them */
    atomic_uint own_threads;   /* the most that it has asked for by itself */
    char file[BE_PROBE_TEXT];
    char source[BE_PROBE_TEXT]; /* Clang's ";file;function;line;column;;" */
    char runtime[BE_PROBE_TEXT];
    atomic_uint_least64_t calls[BE_PROBE_STEPS];
} be_probe_region;

typedef struct be_probe_table {
    atomic_uint processes; /* that have loaded the probe */
    atomic_bool full;
    be_probe_region regions[BE_MOST_REGIONS];
} be_probe_table;

/* A counter that runs at a steady rate. Two readings of the clock would cost most of the 100 ns
 * that a call may be slowed by. */
#if defined(__x86_64__)
static inline uint64_t be_ticks(void) {
    return __builtin_ia32_rdtsc();
}
#elif defined(__aarch64__)
static inline uint64_t be_ticks(void) {
    uint64_t ticks;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(ticks));
    return ticks;
}
#else
static inline uint64_t be_ticks(void) {
    return (uint64_t)be_now_ns();
}
#endif

#endif
