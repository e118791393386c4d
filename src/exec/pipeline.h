/* A task's parts flowing through CUDA streams: what the GPU executors share.
 *
 * Parts go to the streams in turn. Within a stream a part is copied in, computed and copied out, so
 * one stream's copies overlap another's kernel. */
#ifndef BE_EXEC_PIPELINE_H
#define BE_EXEC_PIPELINE_H

#include "exec/executor.h"

enum {
    BE_STEP_IN = 1,
    BE_STEP_KERNEL = 2,
    BE_STEP_OUT = 4,
    BE_STEP_ALL = BE_STEP_IN | BE_STEP_KERNEL | BE_STEP_OUT
};

/* Starts the GPU, allocates, and cuts the task into parts. */
be_status be_pipeline_open(be_runner *runner, be_error *error);

/* Carries out these steps for every part, and waits for them. */
be_status be_pipeline_run(be_runner *runner, unsigned steps, be_error *error);

/* Times each of these steps alone, between CUDA events on one stream. With several streams their
 * sum exceeds a call's time, by what the overlap hides. */
be_status be_pipeline_profile(be_runner *runner, unsigned steps, be_phases *phases,
                              be_error *error);

#endif
