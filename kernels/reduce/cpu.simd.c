#include "kernels/reduce/reduce.h"

enum {
    WIDTH = BE_VECTOR_BYTES / sizeof(double),
    CHAINS = 4, /* independent sums, to cover an addition's latency */
    STEP = WIDTH * CHAINS,
    BLOCK = 1 << 14 /* summed apart, so that rounding errors grow with blocks and not items */
};

typedef double doubles __attribute__((vector_size(BE_VECTOR_BYTES)));

/* Written lane by lane, which compilers turn into one converting load. */
static doubles widen(const float *values) {
    doubles wide;
    for (int lane = 0; lane < WIDTH; lane++)
        wide[lane] = values[lane];
    return wide;
}

static double sum_block(const float *values, uint64_t count) {
    doubles sums[CHAINS] = {0};
    uint64_t i = 0;
    for (; i + STEP <= count; i += STEP)
        for (uint64_t chain = 0; chain < CHAINS; chain++)
            sums[chain] += widen(values + i + chain * WIDTH);
    for (; i + WIDTH <= count; i += WIDTH)
        sums[0] += widen(values + i);
    const doubles lanes = (sums[0] + sums[1]) + (sums[2] + sums[3]);
    double sum = 0;
    for (; i < count; i++)
        sum += values[i];
    for (int lane = 0; lane < WIDTH; lane += 2)
        sum += lanes[lane] + lanes[lane + 1];
    return sum;
}

void BE_VARIANT(be_reduce)(const be_range *range) {
    const float *values = range->buffers[BE_REDUCE_VALUES];
    double sum = 0;
    for (uint64_t i = range->begin; i < range->end; i += BLOCK)
        sum += sum_block(values + i, range->end - i < BLOCK ? range->end - i : BLOCK);
    *(double *)range->partial = sum;
}
