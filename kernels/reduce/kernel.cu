/* One launch does it all: each block leaves its sum in the workspace, and the last block adds those
 * up in a fixed order. So the result repeats bit for bit, as atomic adds would not. */
#include "kernels/launch.cuh"

extern "C" {
#include "kernels/reduce/reduce.h"
}

constexpr unsigned block_threads = 512, max_blocks = 2048;

/* A block's sum with its bits inverted, or zero until that is there. One store carries both the
 * sum and the news of it, which saves an atomic counter and its fences. */
using slot = volatile uint64_t;

static_assert(max_blocks * sizeof(slot) <= BE_WORKSPACE_BYTES,
              "the sums must fit in the workspace");

static __device__ void post(slot *to, double sum) {
    const uint64_t inverted = ~__double_as_longlong(sum);
    *to = inverted ? inverted : 1; /* one NaN for another */
}

/* Leaves the slot empty for the next launch. */
static __device__ double collect(slot *from) {
    uint64_t inverted;
    do
        inverted = *from;
    while (!inverted);
    *from = 0;
    return __longlong_as_double(~inverted);
}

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

template <unsigned loads_in_flight>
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

/* Only one block waits, so the others always find room to run. */
template <unsigned loads_in_flight>
static __global__ void __launch_bounds__(block_threads)
    reduce(const float *values, uint64_t count, slot *slots, double *result) {
    double sum = block_sum(thread_sum<loads_in_flight>(values, count));
    const unsigned last = gridDim.x - 1;
    if (blockIdx.x < last) {
        if (threadIdx.x == 0)
            post(&slots[blockIdx.x], sum);
        return;
    }
    if (last > 0) {
        __syncthreads(); /* block_sum's shared memory is used again */
        double others = 0;
        for (unsigned block = threadIdx.x; block < last; block += block_threads)
            others += collect(&slots[block]);
        sum += block_sum(others);
    }
    if (threadIdx.x == 0)
        *result = sum;
}

template <unsigned loads_in_flight> static int launch(const be_range *range, uint64_t count) {
    const unsigned blocks = min(blocks_for(count, 4 * block_threads * loads_in_flight), max_blocks);
    reduce<loads_in_flight><<<blocks, block_threads, 0, stream_of(range)>>>(
        buffer_of<float>(range, BE_REDUCE_VALUES) + range->begin, count,
        static_cast<slot *>(range->workspace), static_cast<double *>(range->partial));
    return cudaGetLastError();
}

/* A small sum ends sooner when it is spread over more blocks. */
int be_reduce_enqueue(const be_range *range) {
    const uint64_t count = range->end - range->begin;
    return count <= 1 << 21 ? launch<2>(range, count) : launch<4>(range, count);
}
