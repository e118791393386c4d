#include "experiments/timeline/trace.h"

#include "base/clock.h"
#include "kernels/workloads.h"
#include "runtime/gpu/pipeline.h"
#include "runtime/label.h"
#include "runtime/stamps.h"
#include "subjects/workload/solo.h"
#include "subjects/workload/verify.h"

enum { CALLS = 15, ITEMS_A_THREAD = 10000, STEPS = 3 };

/* A range finds this from its job, which lies inside it. */
typedef struct tracer {
    be_solo solo;
    be_stamps stamps[BE_TRACED_THREADS];
    void *origin, *events[BE_TRACED_CHUNKS][STEPS + 1];
} tracer;

typedef be_status trace_fn(tracer *t, json_t *spans, double *total_ns, be_error *error);

static void add_span(json_t *spans, unsigned lane, unsigned kind, double begin_ns, double end_ns) {
    json_array_append_new(spans, json_pack("[ii ff]", (int)lane, (int)kind, begin_ns, end_ns));
}

static be_status keep_median(tracer *t, trace_fn *trace, json_t *traces, be_error *error) {
    be_plan *plan = &t->solo.plan;
    json_t *all = json_array();
    double totals_ns[CALLS];
    be_status status = be_dataset_poison(&t->solo.data, error);
    if (status == BE_OK)
        status = be_drive_enter(plan, error);
    for (size_t call = 0; status == BE_OK && call < CALLS; call++) {
        json_array_append_new(all, json_array());
        status = trace(t, json_array_get(all, call), &totals_ns[call], error);
    }
    be_drive_leave(plan);
    if (status == BE_OK)
        status = be_dataset_verify(&t->solo.data, error);
    if (status == BE_OK) {
        const double median_ns = be_median(totals_ns, CALLS).median;
        size_t call = 0;
        while (call + 1 < CALLS && totals_ns[call] != median_ns)
            call++;
        json_array_append_new(traces, json_pack("{ss sf sO}", "label",
                                                be_config_label(&plan->config, BE_LABEL_SHORT).text,
                                                "total_ns", totals_ns[call], "spans",
                                                json_array_get(all, call)));
    }
    json_decref(all);
    return status;
}

static void stamped_range(const be_range *range) {
    tracer *t = (tracer *)((char *)range->job - offsetof(tracer, solo.data.storage.job));
    be_stamps *stamps = &t->stamps[range->worker];
    stamps->began_ns = stamps->began_ns ? stamps->began_ns : be_now_ns();
    be_workload_polynomial.range(range);
    stamps->ended_ns = be_now_ns();
}

static be_status trace_threads(tracer *t, json_t *spans, double *total_ns, be_error *error) {
    be_plan *plan = &t->solo.plan;
    memset(t->stamps, 0, sizeof t->stamps);
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_drive_call(plan, error));
    *total_ns = be_since_ns(start_ns);
    for (unsigned thread = 0; thread < plan->config.threads; thread++) {
        const be_stamps *own = &t->stamps[thread];
        /* One that came too late for any work was waking all along. */
        const double marks_ns[] = {
            0, own->began_ns ? (double)(own->began_ns - start_ns) : *total_ns,
            own->began_ns ? (double)(own->ended_ns - start_ns) : *total_ns, *total_ns};
        for (unsigned kind = 0; kind < STEPS; kind++)
            add_span(spans, thread, kind, marks_ns[kind], marks_ns[kind + 1]);
    }
    return BE_OK;
}

be_status be_trace_threads(be_bench *bench, be_config config, json_t *traces, be_error *error) {
    be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    problem.workload.range = stamped_range;
    tracer t = {0};
    be_status status = be_solo_open(&t.solo, bench->rig, &problem,
                                    (uint64_t)config.threads * ITEMS_A_THREAD, config, error);
    if (status == BE_OK)
        status = keep_median(&t, trace_threads, traces, error);
    be_solo_close(&t.solo);
    return status;
}

static be_status enqueue_between_events(tracer *t, be_error *error) {
    const be_plan *plan = &t->solo.plan;
    const be_gpu *gpu = &plan->storage->rig->gpu;
    BE_TRY(BE_GPU(gpu, error, event_record, t->origin, gpu->streams[0]));
    for (unsigned part = 0; part < plan->split.parts; part++) {
        const be_batch batch = {part, part + 1, part % plan->config.streams};
        for (unsigned step = 0; step <= STEPS; step++) {
            BE_TRY(BE_GPU(gpu, error, event_record, t->events[part][step],
                          gpu->streams[batch.stream]));
            const be_route route = be_route_of(plan, 1U << step);
            if (step < STEPS)
                BE_TRY(be_pipeline_send(plan, &route, 0, batch, error));
        }
    }
    return be_gpu_wait(gpu, plan->config.streams, error);
}

/* An event shows when a step's stream was ready for it, which may be while its engine is still busy
 * with an earlier chunk. So a step starts no sooner than the last of its kind that ended before it.
 */
static be_status trace_streams(tracer *t, json_t *spans, double *total_ns, be_error *error) {
    const be_plan *plan = &t->solo.plan;
    const unsigned parts = plan->split.parts;
    double ns[BE_TRACED_CHUNKS][STEPS + 1] = {{0}};
    BE_TRY(enqueue_between_events(t, error));
    for (unsigned part = 0; part < parts; part++)
        for (unsigned step = 0; step <= STEPS; step++)
            BE_TRY(BE_GPU(&plan->storage->rig->gpu, error, event_elapsed, t->origin,
                          t->events[part][step], &ns[part][step]));
    *total_ns = 0;
    for (unsigned part = 0; part < parts; part++) {
        for (unsigned step = 0; step < STEPS; step++) {
            double begin_ns = ns[part][step];
            const double end_ns = ns[part][step + 1];
            for (unsigned other = 0; other < parts; other++)
                if (ns[other][step + 1] < end_ns)
                    begin_ns = fmax(begin_ns, ns[other][step + 1]);
            add_span(spans, part % plan->config.streams, step, begin_ns, end_ns);
            *total_ns = fmax(*total_ns, end_ns);
        }
    }
    return BE_OK;
}

be_status be_trace_streams(be_bench *bench, const be_problem *problem, uint64_t size,
                           unsigned streams, json_t *traces, be_error *error) {
    const be_gpu *gpu = &bench->rig->gpu;
    const be_config config = BE_CONFIG(&be_executor_gpu, .streams = streams,
                                       .chunk = be_ceil_div(size, BE_TRACED_CHUNKS));
    enum { EVENTS = BE_TRACED_CHUNKS * (STEPS + 1) };
    tracer t = {0};
    be_status status = be_solo_open(&t.solo, bench->rig, problem, size, config, error);
    for (size_t i = 0; status == BE_OK && i <= EVENTS; i++)
        status = BE_GPU(gpu, error, event_create,
                        i == EVENTS ? &t.origin : &t.events[i / (STEPS + 1)][i % (STEPS + 1)],
                        BE_EVENT_TIMED);
    if (status == BE_OK)
        status = keep_median(&t, trace_streams, traces, error);
    for (size_t i = 0; i <= EVENTS; i++) {
        void *event = i == EVENTS ? t.origin : t.events[i / (STEPS + 1)][i % (STEPS + 1)];
        if (event)
            gpu->api->event_destroy(event);
    }
    be_solo_close(&t.solo);
    return status;
}
