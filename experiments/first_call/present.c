#include "experiments/first_call/records.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"

static double median_of(const be_section *section, int order, int reading) {
    const be_measurement *m = be_study_find(section->study, order_names[order], names[reading]);
    return m ? m->time.median : 0;
}

static void present_orders(be_section *section) {
    be_rows chart = {
        .x = {.label = "time in a new process", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
        .note_heading = "the first call"};
    memcpy(chart.kinds, names, STEPS * sizeof *names);
    for (int order = 0; order < ORDERS; order++) {
        const double first_ns = median_of(section, order, order),
                     later_ns = median_of(section, order ? 0 : 1, order);
        if (first_ns == 0)
            continue;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", order_names[order]),
                                           .note = be_format_ns(first_ns)});
        for (int position = 0; position < STEPS; position++)
            be_rows_stack(&chart, (size_t)step_of(order, position),
                          median_of(section, order, step_of(order, position)));
        be_remark(section, "%s takes %s as the first CUDA call%s%s%s", names[order],
                  be_format_ns(first_ns).text, later_ns > 0 ? ", and " : "",
                  later_ns > 0 ? be_format_ns(later_ns).text : "",
                  later_ns > 0 ? " as a later one" : "");
    }
    be_rows_draw(&chart, section, "order",
                 "Canny in a new process, by which CUDA call comes first");
}

void be_present_first_call(be_section *section) {
    static const int shown[] = {WHOLE, COMPUTE, KERNEL, LAUNCH};
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    for (size_t i = 0; i < BE_COUNT(shown); i++) {
        const be_measurement *m = be_study_find(section->study, order_names[0], names[shown[i]]);
        if (!m)
            return;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = shown[i] == LAUNCH ? BE_WINE : BE_INDIGO,
                                           .value = m->time});
    }
    const be_text subject = be_textf(
        "Canny on %s pixels", be_format_count((double)section->study->measurements->size).text);
    be_rows_draw(&chart, section, "", be_textf("%s, by what the timer covers", subject.text).text);
    be_headline(
        section, "%s takes %s as a whole process, %s with its copies, and %s for the kernels alone",
        subject.text, chart.rows[0].note.text, chart.rows[1].note.text, chart.rows[2].note.text);
    be_headline(section, "whichever CUDA call comes first pays for starting CUDA. The copies here "
                         "are a program's first, "
                         "from pageable memory on one stream, so they are slower than the canny "
                         "sweep's repeated calls from pinned memory");
    be_remark(section,
              "a host timer around the launches, with no synchronise, shows %s, since a launch "
              "only queues the kernel",
              chart.rows[3].note.text);
    present_orders(section);
    be_remark(section, "ending the process, and CUDA with it, takes %s",
              be_format_ns(median_of(section, 0, EXIT)).text);
}
