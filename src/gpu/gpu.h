/* One GPU: whether it works, its context and its streams. */
#ifndef BE_GPU_GPU_H
#define BE_GPU_GPU_H

#include "base/child.h"
#include "gpu/api.h"

enum {
    BE_MAX_STREAMS = 32,
    BE_GPU_TIMEOUT_S = 60 /* a process that only starts CUDA is taken as hung after this */
};

typedef struct be_gpu {
    const be_gpu_api *api; /* NULL if there is no usable GPU */
    be_text absence;       /* and why */
    int device, device_count;
    int timeout_s; /* for starting; 0: none */
    bool hung;     /* it was given up for that */
    be_gpu_info info;
    double process_ns; /* what the probe's process took, from fork to exit */

    bool started; /* this process has used CUDA, so its children cannot */
    double startup_ns;
    unsigned stream_count;
    void *streams[BE_MAX_STREAMS], *events[BE_MAX_STREAMS];
} be_gpu;

/* Tries a launch in a child process: this one stays free of CUDA, and safe from a broken driver. */
void be_gpu_probe(be_gpu *gpu, const be_gpu_api *api, int device, int timeout_s);

/* Runs a child that starts CUDA, with the GPU's timeout added to its own. If it hangs, the GPU is
 * given up, since every later start would hang too. */
be_status be_gpu_fresh(be_gpu *gpu, be_child *child, be_error *error);
void be_gpu_give_up(be_gpu *gpu);

/* Makes sure that the context and this many streams exist. BE_UNAVAILABLE without a GPU. If
 * starting passes the timeout, SIGALRM ends this process. */
be_status be_gpu_start(be_gpu *gpu, unsigned streams, be_error *error);
void be_gpu_stop(be_gpu *gpu);

/* Waits on the host for the first `streams` streams. */
be_status be_gpu_wait(const be_gpu *gpu, unsigned streams, be_error *error);

/* Makes each of the first `streams` streams wait, on the device, for all of them. */
be_status be_gpu_barrier(const be_gpu *gpu, unsigned streams, be_error *error);

/* A CUDA error code as a status. Running out of memory is BE_UNAVAILABLE. */
be_status be_gpu_failure(const be_gpu *gpu, int code, const char *action, be_error *error);

static inline be_status be_gpu_check(const be_gpu *gpu, int code, const char *action,
                                     be_error *error) {
    return code ? be_gpu_failure(gpu, code, action, error) : BE_OK;
}

/* Makes one call from the table, and yields a be_status. */
#define BE_GPU(gpu, error, call, ...) be_gpu_check(gpu, (gpu)->api->call(__VA_ARGS__), #call, error)

#endif
