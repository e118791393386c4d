/* y = Ax, for a banded sparse matrix whose rows grow from 2 entries to 62. The matrix does not
 * change between calls, so it is state and no input. */
#include "program.h"

typedef struct entry {
    uint32_t column;
    float value;
} entry;

typedef struct matrix {
    entry *entries;
    size_t starts[];
} matrix;

static void *make_state(size_t n) {
    matrix *a = malloc(sizeof *a + (n + 1) * sizeof(size_t) + 33 * n * sizeof(entry));
    if (!a)
        abort();
    a->entries = (entry *)(a->starts + n + 1);
    a->starts[0] = 0;
    uint32_t random = 1;
    for (size_t row = 0, at = 0; row < n; a->starts[++row] = at) {
        for (size_t k = 0; k < 2 + 60 * row / n; k++) {
            random = random * 1664525 + 1013904223;
            a->entries[at++] = (entry){(uint32_t)((row + (random >> 24)) % n), 0.5F};
        }
    }
    return a;
}

static inline float row_times(const matrix *a, const float *x, size_t row) {
    float sum = 0;
    for (size_t at = a->starts[row]; at < a->starts[row + 1]; at++)
        sum += a->entries[at].value * x[a->entries[at].column];
    return sum;
}

__attribute__((noinline)) static void product(const matrix *a, const float *x, float *y,
                                              size_t begin, size_t end) {
    for (size_t row = begin; row < end; row++)
        y[row] = row_times(a, x, row);
}

static void run_range(const arrays *data, size_t begin, size_t end) {
    product(data->state, data->x, data->y, begin, end);
}

static void openmp_loop(const arrays *data, int threads) {
    const matrix *a = data->state;
    const float *x = data->x;
    float *y = data->y;
    const size_t n = data->n;
    (void)threads; /* a linter without OpenMP does not see the pragma */
#pragma omp parallel for num_threads(threads)
    for (size_t row = 0; row < n; row++)
        y[row] = row_times(a, x, row);
}

static void range(const be_range *r) {
    product(r->job->state, r->buffers[0], r->buffers[1], r->begin, r->end);
}

PLUGIN("sparse", range, 100000);
