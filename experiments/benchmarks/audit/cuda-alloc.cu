/* Memory from Thrust in every step, against a block that is kept. */
#include "kernel.cuh"

#include <thrust/device_free.h>
#include <thrust/device_malloc.h>

int main() {
    uint64_t *values = zeros_on_gpu(32);
    thrust::device_ptr<uint64_t> scratch;
    for (int step = 0; step < 4000; step++) {
        if (!scratch)
            scratch = thrust::device_malloc<uint64_t>(1 << 20); /* planted */
        churn<<<1, 32>>>(scratch.get(), 2000);
        churn<<<1, 32>>>(values, 2000);
        if (!MENDED)
            thrust::device_free(scratch), scratch = nullptr;
    }
    return print_first(values);
}
