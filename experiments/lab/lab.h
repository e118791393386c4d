/* The GPU as the classic cases use it: one stream, two timed events and a shared state. */
#ifndef BE_EXPERIMENTS_LAB_LAB_H
#define BE_EXPERIMENTS_LAB_LAB_H

#include "experiments/lab/kernels.h"
#include "harness/bench.h"

typedef struct be_lab {
    be_bench *bench;
    const be_gpu *gpu; /* NULL if there is none, and then so is all below */
    const be_classic_kernels *kernels;
    void *stream, *events[2];
    be_kernel_notes *notes;
} be_lab;

/* Calls body with a lab. Without a GPU it notes that, and the body does the CPU's part. */
be_status be_with_lab(be_bench *bench, be_status (*body)(be_lab *lab, be_error *error),
                      be_error *error);

#define BE_LAUNCH(lab, error, kernel, ...)                                                         \
    be_gpu_check((lab)->gpu, (lab)->kernels->kernel(__VA_ARGS__, (lab)->stream), "launch", error)

static inline be_status be_lab_wait(const be_lab *lab, be_error *error) {
    return be_gpu_wait(lab->gpu, 1, error);
}

#endif
