#include "experiments/feeders/feed.h"

#include "experiments/lab/kernels.h"
#include "kernels/variant.h"
#include "kernels/workloads.h"
#include "runtime/gpu/pipeline.h"
#include "subjects/workload/solo.h"

#include <stdlib.h>

typedef struct be_feeder {
    be_solo solo;
    be_gpu *gpu;
    void *own_stream, *graphs[JOBS];
} feeder;

be_list be_feeder_counts(const be_bench *bench) {
    const unsigned most = BE_MIN(bench->rig->machine.usable_cpus, MOST_THREADS);
    be_list counts = {1, {1}};
    be_list_add_range(&counts, bench->quick ? most : 1, most, BE_STEPS_DOUBLING);
    return counts;
}

be_status be_feeders_open(be_feeders *feeders, be_bench *bench, unsigned count, uint64_t items,
                          be_error *error) {
    *feeders = (be_feeders){.all = calloc(count, sizeof(feeder))};
    if (!feeders->all)
        return BE_NO_MEMORY(error);
    BE_TRY(be_caller_threads_open(&feeders->team, bench->rig, count, error));
    const be_config config =
        BE_CONFIG(&be_executor_gpu, .streams = 1, .launch = be_launch_names[BE_LAUNCH_PLAIN]);
    while (feeders->opened < count) {
        const be_problem problem =
            be_problem_of(&be_workload_polynomial, bench->seed + feeders->opened, bench->isa);
        be_rig *rig = be_caller_threads_rig(&feeders->team, feeders->opened);
        feeder *next = &feeders->all[feeders->opened++];
        next->gpu = &rig->gpu;
        BE_TRY(be_solo_open(&next->solo, rig, &problem, items, config, error));
        next->own_stream = rig->gpu.streams[0];
    }
    return BE_OK;
}

void be_feeders_close(be_feeders *feeders) {
    for (feeder *own = feeders->all; own && own < feeders->all + feeders->opened; own++) {
        for (int job = 0; job < JOBS; job++)
            if (own->graphs[job])
                own->gpu->api->graph_destroy(own->graphs[job]);
        be_solo_close(&own->solo);
    }
    be_caller_threads_close(&feeders->team);
    free(feeders->all);
}

static be_status enqueue(const feeder *own, int job, unsigned count, be_error *error) {
    const be_plan *plan = &own->solo.plan;
    const be_route route = be_route_of(plan, BE_STEP_ALL);
    const be_classic_kernels *kernels = BE_IF_CUDA(be_cuda_classics());
    /* In the workspace of a stream that the plan does not have. */
    be_kernel_notes *notes =
        (be_kernel_notes *)(plan->storage->mirror.workspaces + BE_WORKSPACE_BYTES);
    void *stream = own->gpu->streams[0];
    for (unsigned i = 0; i < count; i++)
        BE_TRY(job == REAL_JOB
                   ? be_pipeline_enqueue(plan, &route, 1, error)
                   : be_gpu_check(own->gpu,
                                  job == SHORT_KERNEL && kernels
                                      ? kernels->loop_for(SHORT_KERNEL_NS, notes, stream)
                                      : own->gpu->api->launch_empty(stream),
                                  "launch", error));
    return BE_OK;
}

static be_status step(void *context, unsigned member, uint64_t steps, double *elapsed_ns,
                      be_error *error) {
    (void)elapsed_ns;
    const be_feed *feed = context;
    feeder *own = &feed->feeders->all[member];
    for (uint64_t i = 0; i < steps && feed->way == ON_THE_CPU; i++)
        be_dataset_call(&own->solo.data);
    for (uint64_t i = 0; i < steps && feed->way != ON_THE_CPU; i++) {
        BE_TRY(feed->way == GRAPHS
                   ? BE_GPU(own->gpu, error, graph_launch, own->graphs[feed->job], own->own_stream)
                   : enqueue(own, feed->job, feed->concurrent.jobs, error));
        BE_TRY(be_gpu_await(own->gpu, 1, feed->wait, error));
    }
    return BE_OK;
}

/* The first launch loads the kernel, which must not happen inside a recording. */
static be_status record(feeder *own, int job, be_error *error) {
    BE_TRY(enqueue(own, job, 1, error));
    BE_TRY(be_gpu_wait(own->gpu, 1, error));
    BE_TRY(BE_GPU(own->gpu, error, graph_begin, own->own_stream));
    const be_status status = enqueue(own, job, BATCH_JOBS, error);
    const int code = own->gpu->api->graph_end(own->own_stream, &own->graphs[job]);
    return status != BE_OK ? status : be_gpu_check(own->gpu, code, "graph_end", error);
}

static be_status enter(void *context, unsigned member, be_error *error) {
    const be_feed *feed = context;
    feeder *own = &feed->feeders->all[member];
    if (feed->way == GRAPHS && !own->graphs[feed->job])
        BE_TRY(record(own, feed->job, error));
    own->gpu->streams[0] = feed->way == LEGACY_STREAM ? NULL : own->own_stream;
    return be_drive_enter(&own->solo.plan, error);
}

static be_status leave(void *context, unsigned member, be_error *error) {
    (void)error;
    feeder *own = &((const be_feed *)context)->feeders->all[member];
    own->gpu->streams[0] = own->own_stream;
    be_drive_leave(&own->solo.plan);
    return BE_OK;
}

be_timed be_feed_timed(be_feed *feed, unsigned threads) {
    feed->concurrent =
        (be_concurrent_calls){.team = &feed->feeders->team,
                              .callers = threads,
                              .jobs = feed->way == BATCHES || feed->way == GRAPHS ? BATCH_JOBS : 1,
                              .binds = true,
                              .context = feed,
                              .step = step,
                              .enter = enter,
                              .leave = leave};
    return be_concurrent_calls_timed(&feed->concurrent);
}

be_status be_feed_check(be_feed *feed, be_timed *timed, be_error *error) {
    feeder *all = feed->feeders->all;
    for (unsigned i = 0; i < feed->concurrent.callers; i++)
        BE_TRY(be_drive_spoil(&all[i].solo.plan, error));
    BE_TRY(timed->enter(timed->self, error));
    const be_status status = timed->run(timed->self, 1, &(double){0}, error);
    timed->leave(timed->self);
    BE_TRY(status);
    for (unsigned i = 0; i < feed->concurrent.callers; i++)
        BE_TRY(be_drive_judge(&all[i].solo.plan, error));
    feed->concurrent.latencies = (be_latencies){0};
    return BE_OK;
}
