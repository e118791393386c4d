#include "experiments/timeline/records.h"
#include "report/plot/rows.h"

#include <math.h>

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

void be_present_timeline(be_section *section) {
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
