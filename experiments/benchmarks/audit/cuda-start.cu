/* A job too small for the GPU, against the CPU. */
#include "kernel.cuh"

int main() {
    if (MENDED)
        return print(work(0, 200000));
    cudaSetDevice(0); /* planted */
    uint64_t *values = zeros_on_gpu(32);
    churn<<<1, 32>>>(values, 200000);
    return print_first(values);
}
