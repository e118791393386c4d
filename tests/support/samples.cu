#include "kernels/launch.cuh"

extern "C" {
#include "tests/support/samples.h"
}

static __global__ void in_place(int which, uint32_t *data, uint32_t *scratch, be_range range,
                                uint64_t count, uint32_t factor) {
    const uint64_t i = range.begin + uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < range.end)
        sample_step(which, data, scratch, i, count, range.pass, factor);
}

static __global__ void histogram(const uint32_t *data, be_range range) {
    __shared__ uint32_t bins[SAMPLE_BINS];
    bins[threadIdx.x] = 0;
    __syncthreads();
    for (uint64_t i = range.begin + threadIdx.x; i < range.end; i += SAMPLE_BINS)
        atomicAdd(&bins[data[i] % SAMPLE_BINS], 1);
    __syncthreads();
    static_cast<uint32_t *>(range.partial)[threadIdx.x] = bins[threadIdx.x];
}

int sample_enqueue(const be_range *range) {
    const be_job *job = range->job;
    const int which = int(job->params[0]);
    if (which == SAMPLE_HISTOGRAM)
        histogram<<<1, SAMPLE_BINS, 0, stream_of(range)>>>(buffer_of<uint32_t>(range, 0), *range);
    else
        in_place<<<blocks_for(range->end - range->begin, 256), 256, 0, stream_of(range)>>>(
            which, buffer_of<uint32_t>(range, 0), buffer_of<uint32_t>(range, 1), *range, job->size,
            job->state ? *static_cast<uint32_t *>(job->state) : 3);
    return cudaGetLastError();
}

int sample_synchronise(void) {
    return cudaDeviceSynchronize();
}

static __global__ void store_halves(volatile uint32_t *word) {
    word[0] = uint32_t(SAMPLE_WORD);
    __threadfence_system();
    for (const long long start = clock64(); clock64() - start < 100000;)
        continue;
    word[1] = SAMPLE_WORD >> 32;
}

int sample_enqueue_halves(const be_range *range) {
    store_halves<<<1, 1, 0, stream_of(range)>>>(static_cast<uint32_t *>(range->partial));
    return cudaGetLastError();
}
