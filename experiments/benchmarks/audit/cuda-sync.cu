/* A synchronise after every kernel, against none. */
#include "kernel.cuh"

int main() {
    uint64_t *values = zeros_on_gpu(32);
    for (int step = 0; step < 70000; step++) {
        churn<<<1, 32>>>(values, 1000);
        if (!MENDED)
            cudaDeviceSynchronize(); /* planted */
    }
    return print_first(values);
}
