#include "work.h"

/* About 12 ns a step. */
static __global__ void churn(uint64_t *values, int steps) {
    uint64_t bits = values[threadIdx.x] | 1;
    for (int i = 0; i < steps; i++)
        bits ^= bits << 13, bits ^= bits >> 7, bits ^= bits << 17;
    values[threadIdx.x] = bits;
}

static inline uint64_t *zeros_on_gpu(size_t count) {
    uint64_t *values = nullptr;
    if (cudaMalloc(&values, count * sizeof *values) ||
        cudaMemset(values, 0, count * sizeof *values))
        exit(1);
    return values;
}

static inline int print_first(const uint64_t *values) {
    uint64_t first = 0;
    return cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost) || print(first);
}
