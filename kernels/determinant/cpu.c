/* Without a vector multiply of 64-bit lanes, scalar code is the fastest there is. */
#include "kernels/determinant/determinant.h"

void be_determinant_portable(const be_range *range) {
    const int32_t *matrices = range->buffers[BE_DETERMINANT_MATRICES];
    int64_t *results = range->buffers[BE_DETERMINANT_RESULTS];
    for (uint64_t i = range->begin, end = range->end; i < end; i++)
        results[i] = be_determinant_of(matrices + 9 * i);
}
