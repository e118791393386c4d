/* A job's parts flowing through CUDA streams: what the GPU executors share.
 *
 * Parts go to the streams in turn. Within a stream a part is copied in, computed and copied out, so
 * one stream's copies overlap another's kernel. */
#ifndef BE_RUNTIME_GPU_PIPELINE_H
#define BE_RUNTIME_GPU_PIPELINE_H

#include "runtime/gpu/stage.h"
#include "runtime/plan.h"

/* In the order of their phases. */
enum { BE_STEP_IN = 1, BE_STEP_KERNEL = 2, BE_STEP_OUT = 4, BE_STEP_ALL = 7, BE_STEPS = 3 };

/* What to do with each part, and between which buffers. */
typedef struct be_route {
    unsigned steps;
    void *const *host, *const *device;
    be_stage *stage; /* copies go through its rings, unless it is NULL */
    bool by_kernel;  /* kernels make the copies, so they must reach the host's buffers */
} be_route;

/* Straight between the caller's buffers and the mirror. */
static inline be_route be_route_of(const be_plan *plan, unsigned steps) {
    return (be_route){.steps = steps,
                      .host = plan->storage->job.buffers,
                      .device = plan->storage->mirror.buffers};
}

/* Those that get a part. */
static inline unsigned be_pipeline_streams(const be_plan *plan) {
    return BE_MIN(plan->config.streams, BE_MAX(1, plan->split.parts));
}

/* Parts [first, end) of the plan's split, as one range on one stream. */
typedef struct be_batch {
    unsigned first, end, stream;
} be_batch;

/* Starts the GPU and allocates. With parts 0, it cuts the job as suits the stream count. */
be_status be_pipeline_open(be_plan *plan, uint64_t parts, be_error *error);

/* Enqueues one pass of a batch, but no entangled buffer. Its partial is that of its first part. */
be_status be_pipeline_send(const be_plan *plan, const be_route *route, unsigned pass,
                           be_batch batch, be_error *error);

/* Enqueues every pass of every part. */
be_status be_pipeline_enqueue(const be_plan *plan, const be_route *route, unsigned streams,
                              be_error *error);

/* Waits for the streams, also after a failure, since they use memory that the caller is about to
 * get back. Returns the first failure. */
be_status be_pipeline_finish(const be_plan *plan, const be_route *route, unsigned streams,
                             be_status status, be_error *error);

/* Enqueues, finishes and merges. */
be_status be_pipeline_run(be_plan *plan, const be_route *route, be_error *error);

/* Times each of the route's steps alone, between CUDA events on one stream. With several streams
 * their sum exceeds a call's time, by what the overlap hides. */
be_status be_pipeline_time(be_plan *plan, be_route route, be_phases *phases, be_error *error);

#endif
