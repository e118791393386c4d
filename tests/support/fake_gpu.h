/* A GPU made of host memory, so that the stream logic is tested where there is none.
 *
 * Its streams are as lazy as CUDA allows: queued work runs only once something waits for it. A
 * missing wait or barrier therefore gives a wrong answer every time. */
#ifndef BE_TESTS_FAKE_GPU_H
#define BE_TESTS_FAKE_GPU_H

#include "runtime/storage.h"

typedef struct fake_gpu_state {
    _Atomic int launches_until_fault; /* then error 700, for good; negative: never */
    int launches_until_refusal; /* the one that brings this to 0 fails, and the GPU lives on */
    int probe_error;            /* what the probe's launch returns */
    int start_error;
    bool start_hangs;
    bool eager; /* kernels run as they are launched, so that the host can see their results */
    size_t largest_allocation;
    _Atomic int live_allocations, live_locks, queued, stream_waits, spinning_event_waits,
        graph_launches;
} fake_gpu_state;

extern fake_gpu_state fake_gpu;

/* Gives the rig a fake GPU in working order. */
void fake_gpu_install(be_rig *rig);

/* The same problem, with its CPU code standing in for its kernel. One at a time. */
be_problem fake_gpu_problem(const be_workload *workload);

#endif
