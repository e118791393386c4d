/* Copies from pageable memory, against the same from page-locked. */
#include "kernel.cuh"

#include <vector>

int main() {
    std::vector<uint64_t> host(8 << 20, 7);
    const size_t bytes = host.size() * sizeof host[0];
    uint64_t *values = zeros_on_gpu(host.size());
    if (MENDED)
        cudaHostRegister(host.data(), bytes, 0);
    for (int step = 0; step < 150; step++) {
        cudaMemcpy(values, host.data(), bytes, cudaMemcpyHostToDevice); /* planted */
        churn<<<1, 32>>>(values, 100000);
    }
    return print_first(values);
}
