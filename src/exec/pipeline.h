/* A task's parts flowing through CUDA streams: what the GPU executors share.
 *
 * Parts go to the streams in turn. Within a stream a part is copied in, computed and copied out, so
 * one stream's copies overlap another's kernel. */
#ifndef BE_EXEC_PIPELINE_H
#define BE_EXEC_PIPELINE_H

#include "exec/executor.h"
#include "exec/stage.h"

enum {
    BE_STEP_IN = 1,
    BE_STEP_KERNEL = 2,
    BE_STEP_OUT = 4,
    BE_STEP_ALL = BE_STEP_IN | BE_STEP_KERNEL | BE_STEP_OUT
};

/* What to do with each part, and through which memory. */
typedef struct be_route {
    unsigned steps;
    be_stage *stage; /* copies go through its rings, unless it is NULL */
    char *pinned;    /* stands in for the task's memory, unless it is NULL */
    bool mapped; /* kernels reach inputs and outputs there over the bus, and nothing is copied */
} be_route;

/* Parts [first, end) of the runner's split, as one range on one stream. */
typedef struct be_batch {
    unsigned first, end, stream;
} be_batch;

/* Starts the GPU and allocates. With parts 0, it cuts the task as suits the stream count. */
be_status be_pipeline_open(be_runner *runner, uint64_t parts, be_error *error);

/* Pins or unpins the task's memory, as the runner's configuration wants it. */
be_status be_pipeline_enter(be_runner *runner, be_error *error);

/* Enqueues one pass of a batch. Its partial is that of its first part. */
be_status be_pipeline_send(const be_runner *runner, const be_route *route, unsigned pass,
                           be_batch batch, be_error *error);

/* Enqueues every pass of every part. */
be_status be_pipeline_enqueue(const be_runner *runner, const be_route *route, unsigned streams,
                              be_error *error);

/* The same, then waits and merges. */
be_status be_pipeline_run(be_runner *runner, const be_route *route, be_error *error);

/* Times each of the route's steps alone, between CUDA events on one stream. With several streams
 * their sum exceeds a call's time, by what the overlap hides. */
be_status be_pipeline_profile(be_runner *runner, be_route route, be_phases *phases,
                              be_error *error);

#endif
