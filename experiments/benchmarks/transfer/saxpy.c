/* y = 2x + 1 */
#include "program.h"

__attribute__((noinline)) static void saxpy(const float *restrict x, float *restrict y,
                                            size_t begin, size_t end) {
    for (size_t i = begin; i < end; i++)
        y[i] = 2 * x[i] + 1;
}

static void *make_state(size_t n) {
    (void)n;
    return NULL;
}

static void run_range(const arrays *data, size_t begin, size_t end) {
    saxpy(data->x, data->y, begin, end);
}

static void openmp_loop(const arrays *data, int threads) {
    const float *restrict x = data->x;
    float *restrict y = data->y;
    const size_t n = data->n;
    (void)threads; /* a linter without OpenMP does not see the pragma */
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < n; i++)
        y[i] = 2 * x[i] + 1;
}

static void range(const be_range *r) {
    saxpy(r->buffers[0], r->buffers[1], r->begin, r->end);
}

PLUGIN("saxpy", range, 5000000);
