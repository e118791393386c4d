/* A kernel for each step, against one for a thousand. */
#include "kernel.cuh"

int main() {
    uint64_t *values = zeros_on_gpu(64);
    const int steps = MENDED ? 1000 : 1;
    for (int step = 0; step < 300000; step += steps)
        churn<<<1, 32>>>(values + 1, steps); /* planted */
    return print_first(values);
}
