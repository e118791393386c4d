#include "kernels/launch.cuh"

extern "C" {
#include "kernels/polynomial/polynomial.h"
}

/* Several items a thread keep enough loads in flight, and give the multiplier independent work. */
constexpr unsigned block_threads = 256, chains = 8;

static __global__ void evaluate(const float *__restrict__ in, float *__restrict__ out,
                                uint64_t count, unsigned degree) {
    const uint64_t first = uint64_t{blockIdx.x} * block_threads * chains;
    const auto here = static_cast<unsigned>(min(count - first, uint64_t{block_threads} * chains));
    float x[chains], y[chains];
#pragma unroll
    for (unsigned k = 0; k < chains; k++) {
        const unsigned at = k * block_threads + threadIdx.x;
        x[k] = at < here ? in[first + at] : 0;
        y[k] = 1;
    }
#pragma unroll 8
    for (unsigned step = 0; step < degree; step++)
#pragma unroll
        for (unsigned k = 0; k < chains; k++)
            y[k] = fmaf(y[k], x[k], 1);
#pragma unroll
    for (unsigned k = 0; k < chains; k++) {
        const unsigned at = k * block_threads + threadIdx.x;
        if (at < here)
            out[first + at] = y[k];
    }
}

int be_polynomial_enqueue(const be_range *range) {
    const uint64_t count = range->end - range->begin;
    evaluate<<<blocks_for(count, block_threads * chains), block_threads, 0, stream_of(range)>>>(
        buffer_of<float>(range, BE_POLYNOMIAL_X) + range->begin,
        buffer_of<float>(range, BE_POLYNOMIAL_Y) + range->begin, count,
        static_cast<unsigned>(range->job->params[BE_POLYNOMIAL_DEGREE]));
    return cudaGetLastError();
}
