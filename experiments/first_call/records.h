/* Canny in new processes that differ only in which CUDA call they make first. */
#ifndef BE_EXPERIMENTS_FIRST_CALL_RECORDS_H
#define BE_EXPERIMENTS_FIRST_CALL_RECORDS_H

#include "experiments/roles.h"

enum { MALLOC, EVENT, SET_DEVICE, COMPUTE, EXIT, STEPS, WHOLE = STEPS, KERNEL, LAUNCH, READINGS };
enum { ORDERS = 3 };

static const char *const names[READINGS] = {"cudaMalloc",
                                            "cudaEventCreate",
                                            "cudaSetDevice",
                                            "copies and kernels",
                                            "exit",
                                            "the whole process",
                                            "the kernels alone, by events",
                                            "the launches, with no synchronise"};

static const char *const order_names[ORDERS] = {"cudaMalloc first", "cudaEventCreate first",
                                                "cudaSetDevice first"};

/* Order o starts with call o. */
static inline int step_of(int order, int position) {
    return position < ORDERS ? (order + position) % ORDERS : position;
}

be_measurer be_measure_first_call;
be_presenter be_present_first_call;

#endif
