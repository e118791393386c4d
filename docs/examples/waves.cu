/* A plug-in with a kernel, a parameter and a check:
 * nvcc -O3 -std=c++20 -arch=native -shared -Xcompiler -fPIC -Iinclude waves.cu -o waves.so */
#include <breakeven/workload.h>

#include <cmath>

template <typename real> static __host__ __device__ real wave(real x, int harmonics) {
    real sum = 0;
    for (int k = 1; k <= harmonics; k++)
        sum += std::sin(real(k) * x) / real(k);
    return sum;
}

static int harmonics_of(const be_job *job) {
    return int(job->params[0]);
}

static void generate(const be_range *range) {
    for (uint64_t i = range->begin; i < range->end; i++)
        static_cast<float *>(range->buffers[0])[i] = float(i % 1000) / 1000;
}

static void on_cpu(const be_range *range) {
    const auto *in = static_cast<const float *>(range->buffers[0]);
    auto *out = static_cast<float *>(range->buffers[1]);
    for (uint64_t i = range->begin; i < range->end; i++)
        out[i] = wave(in[i], harmonics_of(range->job));
}

static __global__ void kernel(const float *in, float *out, uint64_t begin, uint64_t end,
                              int harmonics) {
    const uint64_t i = begin + uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < end)
        out[i] = wave(in[i], harmonics);
}

/* Here the buffers are device pointers. breakeven does the copies and the waiting. */
static int on_gpu(const be_range *range) {
    const auto blocks = unsigned((range->end - range->begin + 255) / 256);
    kernel<<<blocks, 256, 0, static_cast<cudaStream_t>(range->stream)>>>(
        static_cast<const float *>(range->buffers[0]), static_cast<float *>(range->buffers[1]),
        range->begin, range->end, harmonics_of(range->job));
    return cudaGetLastError();
}

/* The CPU and the GPU round sines differently, so equal bits would be too much to ask. */
static be_status check(const be_job *job, be_error *error) {
    const auto *in = static_cast<const float *>(job->buffers[0]);
    const auto *out = static_cast<const float *>(job->buffers[1]);
    for (uint64_t i = 0; i < job->size; i++)
        if (!(std::fabs(out[i] - wave<double>(in[i], harmonics_of(job))) < 1e-4))
            return BE_FAIL(error, BE_WRONG, "item %llu is %g", (unsigned long long)i, out[i]);
    return BE_OK;
}

BE_PLUGIN = {
    BE_WORKLOAD_HEADER,
    .name = "waves",
    .summary = "a sawtooth from its harmonics",
    .default_size = 1000000,
    .buffers = {{BE_INPUT, sizeof(float), 0}, {BE_OUTPUT, sizeof(float), 0}},
    .params = {{"harmonics", "sines for each item", 4, 1, 100, true}},
    .generate = generate,
    .range = on_cpu,
    .enqueue = on_gpu,
    .check = check,
};
