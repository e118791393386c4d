#include "kernels/polynomial/polynomial.h"

#include <string.h>

enum {
    WIDTH = BE_VECTOR_BYTES / sizeof(float),
    /* Each step of Horner's rule waits for the one before. Two units with a latency of four need
     * eight chains or more, and these are the most that fit in the registers. */
    CHAINS = BE_VECTOR_BYTES == 64 ? 12 : 7
};

typedef float floats __attribute__((vector_size(BE_VECTOR_BYTES)));

/* Reads whole vectors, which the buffer's slack allows, and writes just count items. Inlined for
 * each constant number of chains, so that they live in registers. */
static inline __attribute__((always_inline)) void
evaluate(const float *in, float *out, uint64_t count, unsigned degree, size_t chains) {
    floats x[CHAINS], y[CHAINS];
    for (size_t chain = 0; chain < chains; chain++) {
        const size_t at = chain * WIDTH < count ? chain * WIDTH : 0;
        memcpy(&x[chain], in + at, sizeof(floats));
        y[chain] = (floats){0} + 1;
    }
    for (unsigned step = 0; step < degree; step++)
        for (size_t chain = 0; chain < chains; chain++)
            y[chain] = y[chain] * x[chain] + 1;
    for (size_t chain = 0; chain < chains; chain++) {
        const floats result = y[chain];
        if ((chain + 1) * WIDTH <= count)
            memcpy(out + chain * WIDTH, &result, sizeof result);
        else if (chain * WIDTH < count)
            memcpy(out + chain * WIDTH, &result, (count - chain * WIDTH) * sizeof(float));
    }
}

void BE_VARIANT(be_polynomial)(const be_range *range) {
    const float *in = range->buffers[BE_POLYNOMIAL_X];
    float *out = range->buffers[BE_POLYNOMIAL_Y];
    const unsigned degree = (unsigned)range->job->params[BE_POLYNOMIAL_DEGREE];
    const uint64_t end = range->end, step = (uint64_t)WIDTH * CHAINS;
    uint64_t i = range->begin;
    for (; i + step <= end; i += step)
        evaluate(in + i, out + i, step, degree, CHAINS);
    if (end - i > UINT64_C(4) * WIDTH)
        evaluate(in + i, out + i, end - i, degree, CHAINS);
    else if (end > i)
        evaluate(in + i, out + i, end - i, degree, 4);
}
