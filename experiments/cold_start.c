#include "experiments/cold_start.h"

#include "base/child.h"
#include "base/clock.h"

#include <stdlib.h>

const char *const be_lap_names[BE_LAPS] = {"driver",       "context",  "first allocation",
                                           "first launch", "teardown", "all steps"};

static be_status start_up(void *context, void *reply, be_error *error) {
    const be_cold_start *start = context;
    const be_gpu *gpu = start->gpu;
    double *lap_ns = reply;
    if (start->variable)
        setenv(start->variable, start->value, 1);
    int devices;
    void *memory;
    int64_t mark_ns = be_now_ns();
    BE_TRY(BE_GPU(gpu, error, start_driver, &devices));
    lap_ns[BE_LAP_DRIVER] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, start_context, gpu->device));
    lap_ns[BE_LAP_CONTEXT] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, allocate, &memory, 1 << 20));
    lap_ns[BE_LAP_ALLOCATION] = be_lap_ns(&mark_ns);
    BE_TRY(BE_GPU(gpu, error, launch_empty, NULL));
    BE_TRY(BE_GPU(gpu, error, stream_wait, NULL));
    lap_ns[BE_LAP_LAUNCH] = be_lap_ns(&mark_ns);
    return BE_OK;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    be_cold_start *start = self;
    double lap_ns[BE_LAPS] = {0};
    be_child child = {
        .body = start_up, .context = start, .reply = lap_ns, .reply_bytes = sizeof lap_ns};
    BE_TRY(be_gpu_fresh(start->gpu, &child, error));
    lap_ns[BE_LAP_TEARDOWN] = child.exit_ns;
    for (size_t lap = 0; lap < BE_LAP_TOTAL; lap++)
        lap_ns[BE_LAP_TOTAL] += lap_ns[lap];
    be_laps_add(&start->laps, lap_ns);
    *elapsed_ns = lap_ns[BE_LAP_DRIVER] + lap_ns[BE_LAP_CONTEXT];
    return BE_OK;
}

be_contender be_cold_start_contender(be_cold_start *start) {
    start->laps = (be_laps){.names = be_lap_names, .name_count = BE_LAPS};
    return (be_contender){.self = start, .run = run, .self_timed = true, .single = true};
}
