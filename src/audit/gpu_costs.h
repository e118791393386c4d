/* The costs of CUDA. Time in a call is overhead only while the GPU has nothing to do. */
#ifndef BE_AUDIT_GPU_COSTS_H
#define BE_AUDIT_GPU_COSTS_H

#include "audit/estimate.h"

/* For one site, by its index. Each is a share of its time in its calls. */
typedef struct be_overlap {
    double kernels; /* during which a kernel ran */
    double busy;    /* or a copy did */
    double copying; /* its own copies' time on the GPU outside kernels, which may be over 1 */
    double seen;    /* whose spans those rest on */
} be_overlap;

/* Fills in the overlaps, which start as zeros, and CUDA's part of the sums. */
be_status be_sum_gpu(const be_evidence *evidence, be_overlap *overlaps, be_process_sums *sums,
                     be_error *error);

be_cost be_gpu_cost(const be_evidence *evidence, const be_process_sums *sums,
                    const be_overlap *overlaps, const be_line *line);

#endif
