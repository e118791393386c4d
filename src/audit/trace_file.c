#include "audit/trace_file.h"

#include "audit/timeline.h"
#include "base/file.h"
#include "records/audit.h"
#include "records/place.h"

#include <math.h>

/* A stream is shown as a thread, with an id that no thread has. */
enum { FIRST_STREAM_ID = 1 << 30 };

static void put_event(FILE *out, json_t *event) {
    fputs(",\n", out);
    json_dumpf(event, out, JSON_COMPACT | JSON_REAL_PRECISION(13));
    json_decref(event);
}

static void put_name(FILE *out, const char *of, int pid, json_int_t id, const char *name) {
    put_event(out, json_pack("{ss ss si sI s{so}}", "ph", "M", "name", of, "pid", pid, "tid", id,
                             "args", "name", be_json_text(name)));
}

static void put_span(FILE *out, const be_trace *trace, const be_probe_span *span, json_t *streams) {
    const int pid = trace->table->processes[span->process - 1].pid;
    const json_int_t id =
        (json_int_t)span->lane + (span->kind >= BE_GPU_KERNEL ? FIRST_STREAM_ID : 0);
    const be_text stream = be_textf("%d %u", pid, span->lane);
    if (span->kind >= BE_GPU_KERNEL && !json_object_get(streams, stream.text)) {
        json_object_set_new(streams, stream.text, json_true());
        put_name(out, "thread_name", pid, id, be_textf("stream %u", span->lane).text);
    }
    be_text name = be_textf("%s", be_activity_names[span->kind]);
    if (span->site)
        be_text_add(&name, " %s",
                    be_place_in_function(json_array_get(trace->places, span->site - 1)).text);
    /* Whole nanoseconds, so that rounding cannot take a span outside the one that it lies in. */
    const double begin_ns = round(be_trace_ns(trace, trace->begin, span->begin)),
                 end_ns = round(be_trace_ns(trace, trace->begin, span->end));
    put_event(out, json_pack("{ss so ss si sI sf sf}", "ph", "X", "name", be_json_text(name.text),
                             "cat", be_activity_names[span->kind], "pid", pid, "tid", id, "ts",
                             begin_ns / 1e3, "dur", (end_ns - begin_ns) / 1e3));
}

be_status be_write_trace_file(const be_trace *trace, const char *path, be_error *error) {
    const be_probe_table *table = trace->table;
    be_draft draft;
    BE_TRY(be_draft_open(&draft, path, error));
    json_t *streams = json_object();
    const uint64_t until = be_drawn_until(trace);
    fputs("{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n{\"ph\":\"i\",\"s\":\"g\",\"name\":"
          "\"start\",\"pid\":0,\"tid\":0,\"ts\":0}",
          draft.stream);
    for (uint32_t i = 0; i < table->process_count; i++) {
        const be_probe_span life = be_life_of_process(trace, i);
        put_name(draft.stream, "process_name", table->processes[i].pid, life.lane,
                 table->processes[i].name);
        put_span(draft.stream, trace, &life, streams);
    }
    for (const be_probe_span *span = table->spans; span < table->spans + table->span_count; span++)
        if (span->process && span->begin <= until)
            put_span(draft.stream, trace, span, streams);
    fputs("\n]}\n", draft.stream);
    json_decref(streams);
    return be_draft_publish(&draft, error);
}
