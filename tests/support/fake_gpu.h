/* A GPU made of host memory, so that the stream logic is tested where there is none.
 *
 * Its streams are as lazy as CUDA allows: queued work runs only once something waits for it. A
 * missing wait or barrier therefore gives a wrong answer every time. */
#ifndef BE_TESTS_FAKE_GPU_H
#define BE_TESTS_FAKE_GPU_H

#include "exec/task.h"

typedef struct fake_gpu_state {
    int launches_until_fault; /* then error 700, for good; negative: never */
    int probe_error;          /* what the probe's launch returns */
    bool start_hangs;
    size_t largest_allocation;
    int live_allocations, live_pins;
} fake_gpu_state;

extern fake_gpu_state fake_gpu;

/* Gives the rig a fake GPU in working order. */
void fake_gpu_install(be_rig *rig);

/* The same problem, with its CPU code standing in for its kernel. One at a time. */
be_problem fake_gpu_problem(const be_workload *workload);

#endif
