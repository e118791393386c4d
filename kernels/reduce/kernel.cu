/* One launch does it all: each block leaves its sum in the workspace, and whichever block ends last
 * adds those up in a fixed order. So the result repeats bit for bit, as atomic adds would not. */
#include "kernels/launch.cuh"

extern "C" {
#include "kernels/reduce/reduce.h"
}

constexpr unsigned block_threads = 512, loads_in_flight = 4, max_blocks = 2048;

struct workspace {
    double block_sums[max_blocks];
    unsigned blocks_done;
};

static_assert(sizeof(workspace) <= BE_WORKSPACE_BYTES, "the sums must fit in the workspace");

static __device__ double warp_sum(double value) {
    for (unsigned distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(all_lanes, value, distance);
    return value;
}

/* Thread 0 gets the sum. */
static __device__ double block_sum(double value) {
    __shared__ double warp_sums[block_threads / 32];
    value = warp_sum(value);
    if (threadIdx.x % 32 == 0)
        warp_sums[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x >= 32)
        return 0;
    return warp_sum(threadIdx.x < block_threads / 32 ? warp_sums[threadIdx.x] : 0);
}

static __device__ double thread_sum(const float *__restrict__ values, uint64_t count) {
    /* The few values before and after the 16-byte boundaries go to the first threads. */
    const uint64_t head = min(count, uint64_t{-reinterpret_cast<uintptr_t>(values) % 16 / 4});
    const uint64_t quads = (count - head) / 4, tail = head + 4 * quads;
    const auto *body = reinterpret_cast<const float4 *>(values + head);
    const uint64_t thread = uint64_t{blockIdx.x} * block_threads + threadIdx.x;
    double sum = thread < head ? values[thread] : 0;
    if (tail + thread < count)
        sum += values[tail + thread];

    constexpr uint64_t tile = uint64_t{block_threads} * loads_in_flight;
    for (uint64_t at = blockIdx.x * tile + threadIdx.x; at < quads; at += gridDim.x * tile) {
        float4 loaded[loads_in_flight];
#pragma unroll
        for (unsigned k = 0; k < loads_in_flight; k++) {
            const uint64_t quad = at + uint64_t{k} * block_threads;
            loaded[k] = quad < quads ? body[quad] : float4{};
        }
#pragma unroll
        for (const float4 &quad : loaded)
            sum += (double{quad.x} + quad.y) + (double{quad.z} + quad.w);
    }
    return sum;
}

static __global__ void __launch_bounds__(block_threads)
    reduce(const float *values, uint64_t count, workspace *shared, double *result) {
    double sum = block_sum(thread_sum(values, count));
    if (gridDim.x > 1) {
        __shared__ bool last;
        if (threadIdx.x == 0) {
            shared->block_sums[blockIdx.x] = sum;
            __threadfence();
            /* It wraps to zero, ready for the next launch. */
            last = atomicInc(&shared->blocks_done, gridDim.x - 1) == gridDim.x - 1;
            __threadfence();
        }
        __syncthreads();
        if (!last)
            return;
        sum = 0;
        for (unsigned block = threadIdx.x; block < gridDim.x; block += block_threads)
            sum += __ldcg(&shared->block_sums[block]);
        sum = block_sum(sum);
    }
    if (threadIdx.x == 0)
        *result = sum;
}

int be_reduce_enqueue(const be_range *range) {
    const uint64_t count = range->end - range->begin;
    const unsigned blocks = min(blocks_for(count, 4 * block_threads * loads_in_flight), max_blocks);
    reduce<<<blocks, block_threads, 0, stream_of(range)>>>(
        buffer_of<float>(range, BE_REDUCE_VALUES) + range->begin, count,
        static_cast<workspace *>(range->workspace), static_cast<double *>(range->partial));
    return cudaGetLastError();
}
