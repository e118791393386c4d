#include "kernels/workloads.h"

#include <string.h>

const be_workload *const be_workloads[] = {
    &be_workload_empty,
    &be_workload_determinant,
    &be_workload_reduce,
    &be_workload_polynomial,
    &be_workload_atoi,
    &be_workload_canny,
    NULL,
};

const be_workload *be_workload_find(const char *name) {
    const be_workload *const *workload = be_workloads;
    while (*workload && strcmp((*workload)->name, name) != 0)
        workload++;
    return *workload;
}
