/* What does each thread and each stream do, and when? */
#include "experiments/balance.h"
#include "experiments/classics/trace.h"
#include "experiments/experiment.h"
#include "report/rows.h"

static be_status trace_cpu(be_bench *bench, json_t *traces, be_error *error) {
    const unsigned threads = BE_MIN(bench->rig->machine.usable_cpus, BE_TRACED_THREADS);
    be_config config = {.executor = &be_executor_spawn, .threads = threads, .pin = bench->pin};
    BE_TRY(be_trace_threads(bench, config, traces, error));
    config.executor = &be_executor_pool;
    BE_TRY(be_trace_threads(bench, config, traces, error));
    return be_bench_facts(bench, json_pack("{sO}", "threads", traces), error);
}

static be_status trace_gpu(be_bench *bench, json_t *traces, be_error *error) {
    if (!bench->rig->gpu.api)
        return be_bench_skip_gpu(bench, error);
    const uint64_t size = bench->quick ? 2000000 : 8000000;
    be_problem problem;
    BE_TRY(be_balanced_polynomial(bench, size, &problem, error));
    BE_TRY(be_trace_streams(bench, &problem, size, 1, traces, error));
    BE_TRY(be_trace_streams(bench, &problem, size, 4, traces, error));
    return be_bench_facts(bench, json_pack("{sO}", "streams", traces), error);
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    json_t *threads = json_array(), *streams = json_array();
    be_status status = trace_cpu(bench, threads, error);
    if (status == BE_OK)
        status = trace_gpu(bench, streams, error);
    json_decref(threads);
    json_decref(streams);
    return status;
}

typedef struct summary {
    const char *label;
    double total_ns, last_start_ns, middle_ns, busy_ns;
    unsigned lanes;
} summary;

static double field_of(const json_t *span, size_t index) {
    return fmin(fmax(json_number_value(json_array_get(span, index)), 0), 1e15);
}

/* The middle kind is a thread's computing, or a stream's kernels. */
static summary add_trace(be_rows *chart, const json_t *trace, const char *lane_name) {
    summary s = {.label = be_json_string_at(trace, "label"),
                 .total_ns = fmax(1, be_json_number_at(trace, "total_ns"))};
    for (bool found = true; found && s.lanes < BE_TRACED_THREADS; s.lanes += found) {
        const json_t *span;
        found = false;
        BE_JSON_EACH(span, json_object_get(trace, "spans")) {
            if (field_of(span, 0) != s.lanes || field_of(span, 1) > 2)
                continue;
            if (!found)
                be_rows_add(
                    chart,
                    (be_chart_row){.label = be_textf("%s: %s %u", s.label, lane_name, s.lanes + 1),
                                   .note = s.lanes ? (be_text){""} : be_format_ns(s.total_ns)});
            found = true;
            const double begin_ns = field_of(span, 2), end_ns = field_of(span, 3);
            be_rows_span(chart, (size_t)field_of(span, 1), begin_ns, end_ns);
            s.busy_ns += end_ns - begin_ns;
            if (field_of(span, 1) == 1) {
                s.middle_ns += end_ns - begin_ns;
                s.last_start_ns = fmax(s.last_start_ns, begin_ns);
            }
        }
    }
    return s;
}

static void present(be_section *section) {
    const be_axis time = {
        .label = "time since the call began", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR};
    const json_t *trace;
    be_rows chart = {.x = time,
                     .note_heading = "the call",
                     .kinds = {"not yet started", "computing", "done, and waiting for the join"}};
    BE_JSON_EACH(trace, json_object_get(section->study->facts, "threads")) {
        const summary s = add_trace(&chart, trace, "thread");
        be_headline(section,
                    "with %s, the last thread starts after %s, and the threads compute for %.0f%% "
                    "of the call's %s",
                    s.label, be_format_ns(s.last_start_ns).text,
                    100 * s.middle_ns / fmax(1, s.lanes) / s.total_ns,
                    be_format_ns(s.total_ns).text);
    }
    be_rows_draw(&chart, section, "threads", "The same work on new threads and on a pool");
    chart = (be_rows){
        .x = time, .note_heading = "the call", .kinds = {"copy in", "kernel", "copy out"}};
    BE_JSON_EACH(trace, json_object_get(section->study->facts, "streams")) {
        const summary s = add_trace(&chart, trace, "stream");
        be_remark(section,
                  "on %u stream%s, %s of copies and kernels take %s: on average %.1f run at once",
                  s.lanes, s.lanes == 1 ? "" : "s", be_format_ns(s.busy_ns).text,
                  be_format_ns(s.total_ns).text, s.busy_ns / s.total_ns);
    }
    be_rows_draw(&chart, section, "streams", "The same eight chunks on one stream and on four");
}

const be_experiment be_experiment_timeline = {
    .name = "timeline",
    .question = "What does each thread and each stream do, and when?",
    .seconds = 1,
    .measure = measure,
    .present = present,
};
