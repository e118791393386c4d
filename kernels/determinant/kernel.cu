#include "kernels/launch.cuh"

extern "C" {
#include "kernels/determinant/determinant.h"
}

constexpr unsigned block_threads = 256;

/* The block reads its matrices as one run of integers, which coalesces. Threads then pick theirs
 * out of shared memory, where a stride of nine meets no bank twice. */
static __global__ void determinants(const int32_t *__restrict__ matrices,
                                    int64_t *__restrict__ results, uint64_t count) {
    __shared__ int32_t tile[9 * block_threads];
    const uint64_t first = uint64_t{blockIdx.x} * block_threads;
    const auto here = static_cast<unsigned>(min(count - first, uint64_t{block_threads}));
    int32_t entries[9];
#pragma unroll
    for (unsigned k = 0; k < 9; k++) {
        const unsigned at = k * block_threads + threadIdx.x;
        entries[k] = at < 9 * here ? matrices[9 * first + at] : 0;
    }
#pragma unroll
    for (unsigned k = 0; k < 9; k++)
        tile[k * block_threads + threadIdx.x] = entries[k];
    __syncthreads();
    if (threadIdx.x < here)
        results[first + threadIdx.x] = be_determinant_of(tile + 9 * threadIdx.x);
}

int be_determinant_enqueue(const be_range *range) {
    const uint64_t count = range->end - range->begin;
    determinants<<<blocks_for(count, block_threads), block_threads, 0, stream_of(range)>>>(
        buffer_of<int32_t>(range, BE_DETERMINANT_MATRICES) + 9 * range->begin,
        buffer_of<int64_t>(range, BE_DETERMINANT_RESULTS) + range->begin, count);
    return cudaGetLastError();
}
