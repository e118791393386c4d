/* The pool and the GPU on one job.
 *
 * The parts form a queue with two ends. Workers draw from the front, and worker 0 feeds the streams
 * from the back, until they meet: the faster side simply draws more. The GPU's draws shrink with
 * the queue, so that both sides end at about the same time. */
#include "base/clock.h"
#include "exec/pipeline.h"
#include "exec/runner.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { PARTS_A_THREAD = 64, LEAST_PART_ITEMS = 1024 };

/* A smaller batch would spend longer on its CUDA calls than on the bus. */
static const uint64_t least_batch_bytes = 512 << 10;

typedef struct hybrid {
    alignas(BE_LINE_BYTES) atomic_uint queue; /* the front in the low half, the back in the high */

    alignas(BE_LINE_BYTES) be_runner *runner;
    unsigned least_batch;

    /* Worker 0's. */
    alignas(BE_LINE_BYTES) be_status status;
    be_error *error;
    double share; /* of the parts, that the GPU took last time */
    unsigned batch_count, batch_firsts[BE_MAX_PARTS];
    int64_t gpu_ended_ns;
} hybrid;

_Static_assert(BE_MAX_PARTS <= UINT16_MAX, "both ends of the queue share one word");

/* Takes this fraction of what is left, but at least `least` parts. Empty once the ends have met. */
static be_batch draw(hybrid *job, bool from_back, double fraction, unsigned least) {
    /* Relaxed: the queue hands out numbers, and the pool's join publishes the results. */
    unsigned seen = atomic_load_explicit(&job->queue, memory_order_relaxed);
    for (;;) {
        const unsigned front = seen & UINT16_MAX, back = seen >> 16;
        const unsigned count =
            BE_MIN(back - front, BE_MAX(least, (unsigned)(fraction * (back - front))));
        const unsigned next = from_back ? seen - (count << 16) : seen + count;
        if (count == 0 || atomic_compare_exchange_weak_explicit(
                              &job->queue, &seen, next, memory_order_relaxed, memory_order_relaxed))
            return from_back ? (be_batch){.first = back - count, .end = back}
                             : (be_batch){.first = front, .end = front + count};
    }
}

/* Each stream holds one batch, so the GPU draws again only as fast as it finishes. */
static be_status feed_streams(hybrid *job, be_error *error) {
    const be_runner *runner = job->runner;
    const be_gpu *gpu = &runner->task->rig->gpu;
    const unsigned streams = runner->config.streams;
    const double fraction = job->share / (streams + 2);
    for (job->batch_count = 0;; job->batch_count++) {
        const unsigned stream = job->batch_count % streams;
        if (job->batch_count >= streams)
            BE_TRY(BE_GPU(gpu, error, stream_wait, gpu->streams[stream]));
        be_batch batch = draw(job, true, fraction, job->least_batch);
        if (batch.first == batch.end)
            return be_gpu_wait(gpu, BE_MIN(streams, job->batch_count), error);
        batch.stream = stream;
        job->batch_firsts[job->batch_count] = batch.first;
        BE_TRY(be_pipeline_send(runner, &(be_route){.steps = BE_STEP_ALL}, 0, batch, error));
    }
}

static void take_part(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)begin, (void)end;
    hybrid *job = context;
    if (worker == 0) {
        job->status = feed_streams(job, job->error);
        job->gpu_ended_ns = be_now_ns();
        return;
    }
    const be_runner *runner = job->runner;
    for (;;) {
        const be_batch batch = draw(job, false, 0, 1);
        if (batch.first == batch.end)
            return;
        be_run_part(runner->task, &runner->split, 0, batch.first);
    }
}

static be_status hybrid_admit(const be_task *task, be_error *error) {
    if (task->workload->passes > 1)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "the later passes of %s read what other ranges wrote, which the CPU and the "
                       "GPU would have in different memories",
                       task->workload->name);
    return BE_OK;
}

static be_status hybrid_open(be_runner *runner, be_error *error) {
    const be_task *task = runner->task;
    const uint64_t parts = BE_MIN((uint64_t)PARTS_A_THREAD * runner->config.threads,
                                  task->job.size / LEAST_PART_ITEMS);
    BE_TRY(be_pipeline_open(runner, BE_MAX(parts, runner->config.threads), error));
    hybrid *job = runner->state = aligned_alloc(BE_LINE_BYTES, sizeof *job);
    if (!job)
        return BE_NO_MEMORY(error);
    const uint64_t part_bytes = task->copied_bytes / BE_MAX(1, runner->split.parts) + 1;
    *job = (hybrid){.runner = runner,
                    .share = 0.5,
                    .least_batch = (unsigned)BE_MAX(
                        1, BE_MIN(least_batch_bytes / part_bytes, runner->split.parts / 8))};
    return be_runner_add_pool(runner, error);
}

static be_status hybrid_run(be_runner *runner, be_error *error) {
    hybrid *job = runner->state;
    be_task *task = runner->task;
    const be_split *split = &runner->split;
    job->error = error;
    atomic_store_explicit(&job->queue, split->parts << 16, memory_order_relaxed);
    be_pool_for(runner->pool, 0, runner->config.threads, 0, take_part, job);
    BE_TRY(job->status);

    const be_split cpu = {.parts = atomic_load_explicit(&job->queue, memory_order_relaxed) >> 16};
    be_merge_parts(task, &cpu, task->partials);
    for (unsigned i = job->batch_count; task->workload->merge && i-- > 0;)
        task->workload->merge(task->result.bytes,
                              task->mirror.partials[job->batch_firsts[i]].bytes);
    job->share = split->parts ? 1 - (double)cpu.parts / split->parts : 0;
    runner->gpu_units += (double)(task->job.units - split->bounds[cpu.parts]);
    runner->shared_units += (double)task->job.units;
    return BE_OK;
}

/* Both sides compute until the GPU is done. The rest is waiting for the workers' last parts. */
static be_status hybrid_profile(be_runner *runner, be_phases *phases, be_error *error) {
    const hybrid *job = runner->state;
    const int64_t start_ns = be_now_ns();
    BE_TRY(hybrid_run(runner, error));
    phases->ns[BE_PHASE_JOIN] += be_since_ns(job->gpu_ended_ns);
    phases->ns[BE_PHASE_COMPUTE] += (double)(job->gpu_ended_ns - start_ns);
    return BE_OK;
}

const be_executor be_executor_hybrid = {
    .name = "hybrid",
    .summary = "pool workers and GPU streams draw chunks from the same job",
    .phrase = "the GPU together with # threads",
    .colour = "#CC79A7",
    .threaded = true,
    .pins = true,
    .streamed = true,
    .on_gpu = true,
    .admit = hybrid_admit,
    .open = hybrid_open,
    .enter = be_pipeline_enter,
    .run = hybrid_run,
    .profile = hybrid_profile,
};
