/* The pool and the GPU on one job.
 *
 * The parts form a queue with two ends. Workers draw from the front, and worker 0 feeds the streams
 * from the back, until they meet: the faster side simply draws more. The GPU's draws shrink with
 * the queue, so that both sides end at about the same time.
 *
 * Sharing has fixed costs, and both sides use one memory. So the first calls also try each side
 * alone, and the plan keeps to the fastest of the three. */
#include "base/clock.h"
#include "runtime/gpu/mirror.h"
#include "runtime/gpu/pipeline.h"
#include "runtime/trial.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

enum { PARTS_A_THREAD = 64, LEAST_PART_ITEMS = 1024 };

/* A smaller batch would spend longer on its CUDA calls than on the bus. */
static const uint64_t least_batch_bytes = 512 << 10;

/* More than the fixed costs of sharing can come to. */
static const double sharing_ns = 300e3;

/* The workers fall asleep during the GPU's turn. Waking them all takes less than this. */
static const double waking_ns = 400e3;

enum { SHARED, CPU_ALONE, GPU_ALONE, WAYS };

typedef struct hybrid {
    alignas(BE_LINE_BYTES) atomic_uint queue; /* the front in the low half, the back in the high */

    alignas(BE_LINE_BYTES) be_plan *plan;
    unsigned least_batch;

    /* Worker 0's. */
    alignas(BE_LINE_BYTES) be_status status;
    be_error *error;
    double share; /* of the parts, that the GPU took last time */
    unsigned batch_count, batch_firsts[BE_MAX_PARTS];
    bool fed;
    int64_t gpu_ended_ns;
    be_pool_site site;
    be_trial trial;
    be_plan sides[WAYS]; /* all but the first. The CPU's lends its pool to the whole plan */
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
static be_status feed_streams(hybrid *job, const be_route *route, be_error *error) {
    const be_plan *plan = job->plan;
    const be_gpu *gpu = &plan->storage->rig->gpu;
    const unsigned streams = plan->config.streams;
    const double fraction = job->share / (streams + 2);
    for (;; job->batch_count++) {
        const unsigned stream = job->batch_count % streams;
        if (job->batch_count >= streams)
            BE_TRY(BE_GPU(gpu, error, stream_wait, gpu->streams[stream]));
        be_batch batch = draw(job, true, fraction, job->least_batch);
        if (batch.first == batch.end)
            return BE_OK;
        batch.stream = stream;
        job->batch_firsts[job->batch_count] = batch.first;
        BE_TRY(be_pipeline_send(plan, route, 0, batch, error));
    }
}

/* Worker 0 comes here again in place of any worker that is late, and finds the queue empty. */
static void take_part(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)begin, (void)end;
    hybrid *job = context;
    const be_plan *plan = job->plan;
    if (worker == 0 && !job->fed) {
        job->fed = true;
        const be_route route = be_route_of(plan, BE_STEP_ALL);
        const be_status status = feed_streams(job, &route, job->error);
        const unsigned used = BE_MIN(plan->config.streams, job->batch_count + (status != BE_OK));
        job->status = be_pipeline_finish(plan, &route, used, status, job->error);
        job->gpu_ended_ns = be_now_ns();
        return;
    }
    for (;;) {
        const be_batch batch = draw(job, false, 0, 1);
        if (batch.first == batch.end)
            return;
        be_run_part(plan, 0, batch.first, plan->config.streams + worker);
    }
}

static be_status hybrid_admit(be_plan *plan, be_error *error) {
    const be_workload *workload = plan->storage->workload;
    BE_TRY(be_mirror_admit(plan, error));
    if (workload->passes > 1 || plan->storage->entangled)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "the %s of %s read what other ranges wrote, which the CPU and the GPU would "
                       "have in different memories",
                       workload->passes > 1 ? "later passes" : "ranges", workload->name);
    return BE_OK;
}

static be_status hybrid_open(be_plan *plan, be_error *error) {
    const be_storage *storage = plan->storage;
    const uint64_t parts = BE_MIN((uint64_t)PARTS_A_THREAD * plan->config.threads,
                                  storage->job.size / LEAST_PART_ITEMS);
    BE_TRY(be_pipeline_open(plan, BE_MAX(parts, plan->config.threads), error));
    hybrid *job = plan->state = aligned_alloc(BE_LINE_BYTES, sizeof *job);
    if (!job)
        return BE_NO_MEMORY(error);
    const uint64_t part_bytes = storage->copied_bytes / BE_MAX(1, plan->split.parts) + 1;
    *job = (hybrid){.plan = plan,
                    .share = 0.5,
                    .least_batch = (unsigned)BE_MAX(
                        1, BE_MIN(least_batch_bytes / part_bytes, plan->split.parts / 8))};
    be_config alone = plan->config;
    alone.chunk = 0;
    const be_config cpu = be_config_for(&be_executor_pool, alone);
    alone.streams = storage->copied_bytes > 4 * least_batch_bytes ? alone.streams : 1;
    const be_config gpu = be_config_for(&be_executor_gpu, alone);
    BE_TRY(be_plan_open(&job->sides[CPU_ALONE], plan->storage, &cpu, error));
    plan->pool = job->sides[CPU_ALONE].pool;
    for (be_phase phase = 0; phase < BE_PHASES; phase++)
        plan->one_off.ns[phase] += job->sides[CPU_ALONE].one_off.ns[phase];
    job->trial = (be_trial){.count = WAYS, .warm_up_ns[CPU_ALONE] = waking_ns};
    plan->settling = true;
    return be_plan_open(&job->sides[GPU_ALONE], plan->storage, &gpu, error);
}

static void hybrid_close(be_plan *plan) {
    hybrid *job = plan->state;
    plan->pool = NULL;
    be_plan_close(&job->sides[CPU_ALONE]);
    be_plan_close(&job->sides[GPU_ALONE]);
}

static be_status share(be_plan *plan, be_error *error) {
    hybrid *job = plan->state;
    be_storage *storage = plan->storage;
    const be_split *split = &plan->split;
    job->error = error, job->status = BE_OK, job->fed = false, job->batch_count = 0;
    atomic_store_explicit(&job->queue, split->parts << 16, memory_order_relaxed);
    be_pool_share(plan->pool, &job->site, plan->config.threads, plan->config.threads, take_part,
                  job);
    BE_TRY(job->status);

    const unsigned cpu_parts = atomic_load_explicit(&job->queue, memory_order_relaxed) >> 16;
    be_merge_parts(plan, plan->partials, cpu_parts);
    for (unsigned i = job->batch_count; storage->workload->merge && i-- > 0;)
        storage->workload->merge(storage->job.result,
                                 plan->gpu_partials + job->batch_firsts[i] * plan->partial_stride);
    job->share = split->parts ? 1 - (double)cpu_parts / split->parts : 0;
    plan->gpu_units += (double)(storage->job.units - split->bounds[cpu_parts]);
    return BE_OK;
}

/* A side alone takes about the shared time over its share, but the CPU then has worker 0 too. One
 * that is hopeless would be costly to try. */
static void learn(be_plan *plan, double elapsed_ns) {
    hybrid *job = plan->state;
    be_trial *trial = &job->trial;
    if (trial->current == SHARED && trial->warm && trial->rounds == 0) {
        const double workers = 1 - 1.0 / plan->config.threads;
        trial->out[CPU_ALONE] =
            (elapsed_ns - sharing_ns) * workers > 2 * elapsed_ns * (1 - job->share);
        trial->out[GPU_ALONE] = elapsed_ns - sharing_ns > 2 * elapsed_ns * job->share;
    }
    plan->settling = !be_trial_note(trial, elapsed_ns);
    if (!plan->settling)
        plan->shortcut =
            (const char *[WAYS]){NULL, "the CPU alone", "the GPU alone"}[trial->current];
}

static be_status hybrid_run(be_plan *plan, be_error *error) {
    hybrid *job = plan->state;
    const unsigned way = job->trial.current;
    be_plan *side = &job->sides[way];
    const bool counts = plan->settling && !side->settling;
    const int64_t start_ns = counts ? be_now_ns() : 0;
    BE_TRY(way == SHARED ? share(plan, error) : side->executor->run(side, error));
    if (counts)
        learn(plan, be_since_ns(start_ns));
    plan->gpu_units += way == GPU_ALONE ? (double)plan->storage->job.units : 0;
    plan->shared_units += (double)plan->storage->job.units;
    return BE_OK;
}

/* Both sides compute until the GPU is done. The rest is waiting for the workers' last parts. */
static be_status hybrid_time_phases(be_plan *plan, be_phases *phases, be_error *error) {
    hybrid *job = plan->state;
    be_plan *side = &job->sides[job->trial.current];
    if (job->trial.current != SHARED)
        return side->executor->time_phases(side, phases, error);
    const int64_t start_ns = job->gpu_ended_ns = be_now_ns();
    BE_TRY(share(plan, error));
    plan->shared_units += (double)plan->storage->job.units;
    phases->ns[BE_PHASE_JOIN] += be_since_ns(job->gpu_ended_ns);
    phases->ns[BE_PHASE_COMPUTE] += (double)(job->gpu_ended_ns - start_ns);
    return BE_OK;
}

const be_executor be_executor_hybrid = {
    .name = "hybrid",
    .summary = "pool workers and GPU streams draw chunks from the same job",
    .phrase = "the GPU together with # threads",
    .colour = "#CC79A7",
    .traits = BE_ON_BOTH | BE_TAKES_PLACEMENT | BE_TAKES_STREAMS | BE_TAKES_CHUNK | BE_WIDEST_ONLY,
    .streams = {BE_DEFAULT_STREAMS},
    .pageable = BE_MEMORY_PLAIN,
    .admit = hybrid_admit,
    .open = hybrid_open,
    .run = hybrid_run,
    .time_phases = hybrid_time_phases,
    .close = hybrid_close,
};
