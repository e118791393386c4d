#include "report/sections/audit_plots.h"

#include "records/audit.h"
#include "records/place.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"

enum { MOST_BARS = 10 };

static double time_at(const json_t *object, const char *key) {
    return fmin(fmax(be_json_number_at(object, key), 0), 1e15);
}

static void add_bar(be_rows *chart, be_text label, size_t kind, double ns) {
    be_rows_add(chart, (be_chart_row){.label = label, .note = be_format_ns(ns)});
    be_rows_span(chart, kind, 0, ns);
}

static void plot_breakdown(be_section *section, const json_t *audit) {
    enum { SAVING, OVERHEAD, OTHER };
    be_rows chart = {
        .x = {.label = "time in one run", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
        .note_heading = "time",
        .kinds = {"estimated saving", "overhead that may stay", "for comparison"},
        .colours = {BE_ROSE, BE_SAND, BE_GREY}};
    const double wall_ns = time_at(audit, "wall_ns");
    const json_t *cost;
    add_bar(&chart, (be_text){"the whole run"}, OTHER, wall_ns);
    BE_JSON_EACH(cost, json_object_get(audit, "costs")) {
        const double ns = time_at(cost, "ns"), saving_ns = fmin(ns, time_at(cost, "saving_ns"));
        if (ns < BE_NOTABLE_SHARE * wall_ns || chart.count > MOST_BARS)
            continue;
        be_rows_add(&chart,
                    (be_chart_row){.label = be_textf("%.20s, %s", be_json_string_at(cost, "kind"),
                                                     be_place_text(cost).text),
                                   .note = be_format_ns(ns)});
        be_rows_stack(&chart, SAVING, saving_ns);
        be_rows_stack(&chart, OVERHEAD, ns - saving_ns);
    }
    if (time_at(audit, "kernel_ns") > 0)
        add_bar(&chart, (be_text){"kernels on the GPU"}, OTHER, time_at(audit, "kernel_ns"));
    add_bar(&chart, (be_text){"unexplained"}, OTHER, time_at(audit, "unexplained_ns"));
    be_rows_draw(&chart, section, "costs", "Where the time goes");
}

/* The key has only the shades that are used, in the order in which they come. */
static size_t kind_of(be_rows *chart, be_shade shade) {
    static const char *const names[BE_SHADES][2] = {
        [BE_SHADE_RUNNING] = {"own code, or unseen sleep", BE_GREEN},
        [BE_SHADE_WAITING] = {"waiting", BE_PALE},
        [BE_SHADE_CREATING] = {"creating", BE_ROSE},
        [BE_SHADE_LOCK] = {"lock", BE_WINE},
        [BE_SHADE_REGION] = {"OpenMP", BE_TEAL},
        [BE_SHADE_CUDA] = {"CUDA call", BE_SAND},
        [BE_SHADE_KERNEL] = {"kernel", BE_INDIGO},
        [BE_SHADE_COPY] = {"copy", BE_CYAN}};
    size_t kind = 0;
    while (chart->kinds[kind] && chart->kinds[kind] != names[shade][0])
        kind++;
    chart->kinds[kind] = names[shade][0], chart->colours[kind] = names[shade][1];
    return kind;
}

static void plot_timeline(be_section *section, const json_t *timeline, const char *topic,
                          const char *title) {
    const double begin_ns = time_at(timeline, "begin_ns"),
                 length_ns = time_at(timeline, "end_ns") - begin_ns;
    const be_text label = begin_ns > 0
                              ? be_textf("time from %s into the run", be_format_ns(begin_ns).text)
                              : (be_text){"time since the start"};
    be_rows chart = {.x = {.label = label.text, .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR}};
    const json_t *row;
    be_axis_cover(&chart.x, length_ns);
    BE_JSON_EACH(row, json_object_get(timeline, "rows")) {
        const char *moments = be_json_string_at(row, "moments");
        const double moment_ns = length_ns / fmax(1, (double)strlen(moments));
        be_rows_add(&chart,
                    (be_chart_row){.label = be_textf("%s", be_json_string_at(row, "label"))});
        for (size_t at = 0, same; moments[at]; at += same) {
            same = strspn(moments + at, (char[]){moments[at], '\0'});
            if (moments[at] >= 'a' && moments[at] < 'a' + BE_SHADES)
                be_rows_span(&chart, kind_of(&chart, (be_shade)(moments[at] - 'a')),
                             (double)at * moment_ns, (double)(at + same) * moment_ns);
        }
    }
    if (chart.span_count && length_ns > 0)
        be_rows_draw(&chart, section, topic, title);
}

void be_plot_audit(be_section *section, const json_t *audit) {
    const json_t *timelines = json_object_get(section->study->facts, "timelines"),
                 *whole = json_array_get(timelines, 0);
    plot_breakdown(section, audit);
    plot_timeline(section, whole, "timeline",
                  json_is_true(json_object_get(whole, "cut"))
                      ? "The start of a watched run; " BE_TRACE_FILE " opens in Perfetto"
                      : "A watched run; " BE_TRACE_FILE " opens in Perfetto");
    plot_timeline(section, json_array_get(timelines, 1), "close-up",
                  "A close-up of the largest cost");
}
