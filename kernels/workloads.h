/* The built-in workloads. They use the same public header as plug-ins do. */
#ifndef BE_KERNELS_WORKLOADS_H
#define BE_KERNELS_WORKLOADS_H

#include <breakeven/workload.h>

extern const be_workload be_workload_empty, be_workload_determinant, be_workload_reduce,
    be_workload_polynomial, be_workload_atoi, be_workload_canny;

/* Ends with NULL. */
extern const be_workload *const be_workloads[];

/* NULL if there is none of that name. */
const be_workload *be_workload_find(const char *name);

#endif
