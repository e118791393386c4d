/* The small kernels that the classic cases need. Each function only launches, and returns
 * cudaGetLastError(). */
#ifndef BE_EXPERIMENTS_LAB_KERNELS_H
#define BE_EXPERIMENTS_LAB_KERNELS_H

#include <stdint.h>

enum {
    BE_HELLO_COPIES = 40, /* a kernel has only one first launch, so there are many of it */
    BE_SUM_BLOCK = 32     /* the items that are summed before each atomic addition */
};

#define BE_HELLO_TEXT "Hello World"

/* Where kernels leave their findings: host memory that they write directly. */
typedef struct be_kernel_notes {
    char text[16];
    uint64_t elapsed_ns;     /* by the GPU's own clock */
    double step_ns, read_ns; /* that clock's smallest step, and what a read takes */
    float result;
    double sum;
} be_kernel_notes;

typedef struct be_classic_kernels {
    int (*hello)(unsigned copy, be_kernel_notes *notes, void *stream);
    int (*probe_clock)(be_kernel_notes *notes, void *stream);
    int (*loop)(uint64_t iterations, be_kernel_notes *notes, void *stream);
    int (*loop_for)(uint64_t duration_ns, be_kernel_notes *notes, void *stream);
    int (*atomic_sum)(const float *values, uint64_t count, float *total, void *stream);
} be_classic_kernels;

/* Only in a build with CUDA. */
const be_classic_kernels *be_cuda_classics(void);

#endif
