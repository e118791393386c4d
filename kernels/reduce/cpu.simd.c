#include "kernels/reduce/reduce.h"

enum {
    WIDTH = BE_VECTOR_BYTES / sizeof(double),
    LINE = 64 / sizeof(float),
    /* A range is read as this many stretches side by side. That covers an addition's latency, and
       keeps more of the hardware's prefetchers busy: a core then reads memory a third faster. */
    STRETCHES = 8,
    AHEAD =
        8 * LINE,   /* the conversions fill the window in which a core would look ahead by itself */
    BLOCK = 1 << 12 /* summed apart, so that rounding errors grow with blocks and not items */
};

typedef double doubles __attribute__((vector_size(BE_VECTOR_BYTES)));

/* Written lane by lane, which compilers turn into one converting load. */
static doubles widen(const float *values) {
    doubles wide;
    for (int lane = 0; lane < WIDTH; lane++)
        wide[lane] = values[lane];
    return wide;
}

/* count is a multiple of LINE. */
static doubles sum_stretches(const float *values, uint64_t stride, uint64_t count) {
    doubles sums[STRETCHES] = {0};
    for (uint64_t i = 0; i < count; i += LINE)
#pragma GCC unroll 8
        for (uint64_t stretch = 0; stretch < STRETCHES; stretch++) {
            __builtin_prefetch(values + stretch * stride + i + AHEAD);
            for (uint64_t at = 0; at < LINE; at += WIDTH)
                sums[stretch] += widen(values + stretch * stride + i + at);
        }
    return ((sums[0] + sums[1]) + (sums[2] + sums[3])) +
           ((sums[4] + sums[5]) + (sums[6] + sums[7]));
}

void BE_VARIANT(be_reduce)(const be_range *range) {
    const float *values = (const float *)range->buffers[BE_REDUCE_VALUES] + range->begin;
    const uint64_t count = range->end - range->begin, stride = count / STRETCHES / LINE * LINE;
    doubles lanes = {0};
    for (uint64_t i = 0; i < stride; i += BLOCK)
        lanes += sum_stretches(values + i, stride, stride - i < BLOCK ? stride - i : BLOCK);
    uint64_t i = STRETCHES * stride;
    for (; i + WIDTH <= count; i += WIDTH)
        lanes += widen(values + i);
    double sum = 0;
    for (; i < count; i++)
        sum += values[i];
    for (int lane = 0; lane < WIDTH; lane += 2)
        sum += lanes[lane] + lanes[lane + 1];
    *(double *)range->partial = sum;
}
