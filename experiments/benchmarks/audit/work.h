/* What the benchmark's programs share. Each has one fault, on the line that is marked as planted,
 * and is built again with MENDED set to 1. Both builds print the same. */
#ifndef BE_BENCHMARKS_AUDIT_WORK_H
#define BE_BENCHMARKS_AUDIT_WORK_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#ifndef MENDED
#define MENDED 0
#endif

/* About 2 ns a step, which no compiler can shorten. */
static inline uint64_t work(uint64_t bits, int steps) {
    bits |= 1;
    for (int i = 0; i < steps; i++)
        bits ^= bits << 13, bits ^= bits >> 7, bits ^= bits << 17;
    return bits;
}

enum { MOST_THREADS = 4 };

static inline int count_threads(void) {
    const long cpus = sysconf(_SC_NPROCESSORS_ONLN);
    return cpus < MOST_THREADS ? (int)cpus : MOST_THREADS;
}

static inline int print(uint64_t result) {
    return printf("%llu\n", (unsigned long long)result) < 0;
}

#endif
