/* Meeting a GPU that may be absent, broken or hung, without being lost with it. */
#ifndef BE_HARNESS_PROCESS_GPU_PROBE_H
#define BE_HARNESS_PROCESS_GPU_PROBE_H

#include "harness/process/child.h"
#include "runtime/gpu/gpu.h"

enum { BE_GPU_TIMEOUT_S = 60 }; /* a process that only starts CUDA is taken as hung after this */

/* Tries a launch in a child process: this one stays free of CUDA, and safe from a broken driver. */
void be_gpu_probe(be_gpu *gpu, const be_gpu_api *api, int device, int timeout_s);

/* Runs a child that starts CUDA, with the GPU's timeout added to its own. If it hangs, the GPU is
 * given up, since every later start would hang too. */
be_status be_gpu_fresh(be_gpu *gpu, be_child *child, be_error *error);
void be_gpu_give_up(be_gpu *gpu);

/* be_gpu_start, for a study's own process: past the timeout SIGALRM ends it, and its parent goes
 * on. */
be_status be_gpu_start_or_die(be_gpu *gpu, unsigned streams, be_error *error);

#endif
