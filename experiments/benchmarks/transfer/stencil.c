/* One step of heat along a rod. */
#include "program.h"

static inline float cell(const float *x, size_t i) {
    return x[i + 1] + 0.25F * (x[i] - 2 * x[i + 1] + x[i + 2]);
}

__attribute__((noinline)) static void stencil(const float *restrict x, float *restrict y,
                                              size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        y[i] = cell(x, i);
}

static void *make_state(size_t n) {
    (void)n;
    return NULL;
}

static void run_range(const arrays *data, size_t begin, size_t end) {
    stencil(data->x, data->y, begin, end);
}

static void openmp_loop(const arrays *data, int threads) {
    const float *restrict x = data->x;
    float *restrict y = data->y;
    const size_t n = data->n;
    (void)threads; /* a linter without OpenMP does not see the pragma */
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < n; i++)
        y[i] = cell(x, i);
}

static void range(const be_range *r) {
    stencil(r->buffers[0], r->buffers[1], r->begin, r->end);
}

PLUGIN("stencil", range, 5000000);
