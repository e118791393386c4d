/* How many threads, and placed where? */
#ifndef BE_EXPERIMENTS_THREADS_RECORDS_H
#define BE_EXPERIMENTS_THREADS_RECORDS_H

#include "experiments/roles.h"
#include "kernels/workloads.h"

static const struct {
    const char *name, *character;
    const be_workload *workload;
    uint64_t size, quick_size;
} cases[] = {
    {"small", "a small sum", &be_workload_reduce, 20000, 20000},
    {"memory", "a large sum", &be_workload_reduce, 50000000, 4000000},
    {"compute", "a polynomial", &be_workload_polynomial, 500000, 100000},
};

static inline be_text group_of(size_t index, bool fresh) {
    return be_textf("%s%s", cases[index].name, fresh ? "-fresh" : "");
}

be_measurer be_measure_threads;
be_presenter be_present_threads;

#endif
