/* Small workloads of whole numbers, so that every executor must match a plain loop exactly. */
#ifndef BE_TESTS_SAMPLES_H
#define BE_TESTS_SAMPLES_H

#include "kernels/variant.h"

enum { SAMPLE_SCALE, SAMPLE_SMOOTH, SAMPLE_GHOST, SAMPLE_HISTOGRAM, SAMPLES };
enum { SAMPLE_BINS = 1024 };

/* The first parameter says which it is. The state of SAMPLE_SCALE is its factor. */
be_workload sample_workload(int which, int (*enqueue)(const be_range *range));

/* It has no buffers, and its answer is SAMPLE_WORD. */
be_workload sample_word(int (*enqueue)(const be_range *range));

void sample_range(const be_range *range);

/* These are only in a build with CUDA. */
int sample_enqueue(const be_range *range);
int sample_synchronise(void);
/* Stores the low half of its partial, and 50 µs later the high half. */
int sample_enqueue_halves(const be_range *range);
#define SAMPLE_WORD 0x0102030405060708U

/* One item of a sample that works in place. */
static inline BE_HOST_AND_DEVICE void sample_step(int which, uint32_t *data, uint32_t *scratch,
                                                  uint64_t i, uint64_t count, unsigned pass,
                                                  uint32_t factor) {
    if (which == SAMPLE_SCALE)
        data[i] = factor * data[i] + 1;
    else if (which == SAMPLE_GHOST)
        data[i + 1] += (uint32_t)i + data[0];
    else if (pass == 0)
        scratch[i] = data[(i + count - 1) % count] + 3 * data[(i + 1) % count];
    else
        data[i] = scratch[i];
}

#endif
