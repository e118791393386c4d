/* A matrix of m by n times a vector: a plain loop against OpenBLAS. */
#include <breakeven/between.h>

#include <cblas.h>
#include <stdlib.h>

typedef struct product {
    int m, n;
    float *x, *y;
    float a[];
} product;

static void *make(const uint64_t *size, uint64_t seed) {
    const size_t count = size[0] * size[1] + size[0] + size[1];
    product *p = malloc(sizeof *p + count * sizeof(float));
    if (!p)
        return NULL;
    *p = (product){(int)size[0], (int)size[1], p->a + size[0] * size[1], p->a + count - size[0]};
    for (uint32_t i = 0; i < count; i++)
        p->a[i] = (float)(int32_t)((i + (uint32_t)seed) & 255);
    return p;
}

static void loop(void *data) {
    const product *p = data;
    for (size_t row = 0; row < (size_t)p->m; row++) {
        float sum = 0;
        for (size_t i = 0; i < (size_t)p->n; i++)
            sum += p->a[row * (size_t)p->n + i] * p->x[i];
        p->y[row] = sum;
    }
}

static void blas(void *data) {
    const product *p = data;
    cblas_sgemv(CblasRowMajor, CblasNoTrans, p->m, p->n, 1, p->a, p->n, p->x, 1, 0, p->y, 1);
}

static be_answer answer(void *data) {
    const product *p = data;
    return (be_answer){p->y, (uint64_t)p->m, BE_ANSWER_FLOAT};
}

int main(void) {
    static const be_alternative ways[] = {{"loop", loop}, {"blas", blas}, {0}};
    be_between_options options = BE_BETWEEN_OPTIONS_INIT;
    options.setup = make, options.teardown = free, options.answer = answer;
    return be_between(ways, &options);
}
