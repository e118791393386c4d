/* One GPU: its context and its streams. */
#ifndef BE_RUNTIME_GPU_GPU_H
#define BE_RUNTIME_GPU_GPU_H

#include "runtime/config.h"
#include "runtime/gpu/api.h"

enum { BE_CURRENT_DEVICE = -1 };

typedef struct be_gpu {
    const be_gpu_api *api; /* NULL if there is no usable GPU */
    be_text absence;       /* and why; empty if the build has no CUDA */
    int device, device_count;
    bool started;
    double teardown_ns; /* of a process that has used it; 0 if none was timed */
    double startup_ns;
    unsigned stream_count;
    void *streams[BE_MAX_STREAMS], *events[BE_MAX_STREAMS];
    void *sleeping_event; /* waiting for it takes no CPU */

    /* Known only to the harness, which probes the GPU from other processes. */
    be_gpu_info info;
    double process_ns; /* what the probe's process took, from fork to exit */
    int timeout_s;     /* for starting; 0: none */
    bool hung;         /* it was given up for that */
    bool touched;      /* this process has called CUDA, so its children cannot */
} be_gpu;

/* BE_UNAVAILABLE, with the reason. */
be_status be_gpu_absent(const be_gpu *gpu, be_error *error);

/* Makes sure that the context and this many streams exist. BE_UNAVAILABLE without a GPU. After a
 * failure it may be called again. */
be_status be_gpu_start(be_gpu *gpu, unsigned streams, be_error *error);
void be_gpu_stop(be_gpu *gpu);

/* Waits on the host for all of the first `streams` streams, even if one of them fails. */
be_status be_gpu_wait(const be_gpu *gpu, unsigned streams, be_error *error);

/* The same, in the way that a config names. */
be_status be_gpu_await(const be_gpu *gpu, unsigned streams, be_wait wait, be_error *error);

/* Likewise for an event, which must be a sleeping one if the wait is to sleep. */
be_status be_gpu_await_event(const be_gpu *gpu, void *event, be_wait wait, be_error *error);

/* On the device: the others of the first `streams` streams wait for stream 0; or that waits for
 * them. */
be_status be_gpu_fork(const be_gpu *gpu, unsigned streams, be_error *error);
be_status be_gpu_join(const be_gpu *gpu, unsigned streams, be_error *error);

/* The hardware queues that all of a process's streams share: CUDA_DEVICE_MAX_CONNECTIONS. */
#define BE_QUEUES_VARIABLE "CUDA_DEVICE_MAX_CONNECTIONS"
enum { BE_USUAL_QUEUES = 8, BE_MOST_QUEUES = 32 };
unsigned be_gpu_queues(void);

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
