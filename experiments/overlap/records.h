/* What can the host do while a kernel runs, and what does each way of waiting cost? */
#ifndef BE_EXPERIMENTS_OVERLAP_RECORDS_H
#define BE_EXPERIMENTS_OVERLAP_RECORDS_H

#include "experiments/roles.h"
#include "runtime/gpu/api.h"

enum { KERNEL_ALONE, HOST_ALONE, IN_TURN, AT_ONCE, ORDERS };
enum { WAITS = BE_GPU_BLOCK + 1 };

static const char *const order_names[ORDERS] = {"the kernel alone", "the host's work alone",
                                                "synchronise, then work", "work, then synchronise"};
static const char *const wait_names[WAITS] = {
    [BE_GPU_SPIN] = "spinning", [BE_GPU_YIELD] = "yielding", [BE_GPU_BLOCK] = "blocking"};
static const char order_group[] = "work", wait_group[] = "wait";

be_measurer be_measure_overlap;
be_presenter be_present_overlap;

#endif
