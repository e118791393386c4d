#include "experiments/overlap/records.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "stats/pairs.h"

#include <math.h>

static void present_orders(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR}};
    const be_measurement *found[ORDERS];
    for (int order = 0; order < ORDERS; order++) {
        const be_measurement *m = found[order] =
            be_study_find(section->study, order_group, order_names[order]);
        if (!m)
            return;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = order == IN_TURN   ? BE_WINE
                                                     : order == AT_ONCE ? BE_INDIGO
                                                                        : BE_GREY,
                                           .value = m->time});
    }
    be_rows_draw(&chart, section, "work", "A kernel of 2 ms, and work for the host");
    const bool gains = be_outcome_of(be_duel_of(found[IN_TURN], found[AT_ONCE]).ratio) > 0;
    be_remark(section,
              "the kernel and the host's work take %s one after the other, and %s if the host "
              "works before it synchronises%s",
              chart.rows[IN_TURN].note.text, chart.rows[AT_ONCE].note.text,
              gains ? "" : ", which is no clear gain here");
}

static void present_waits(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    for (int wait = 0; wait < WAITS; wait++) {
        const be_measurement *m = be_study_find(section->study, wait_group, wait_names[wait]);
        if (!m)
            continue;
        const double cpu_ns = fmax(1, be_cpu_ns(m));
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: latency", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = BE_INDIGO,
                                           .value = m->time});
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: CPU time", m->label),
                                           .note = be_format_ns(cpu_ns),
                                           .colour = BE_WINE,
                                           .value = be_exactly(cpu_ns)});
        be_remark(section, "launching and %s adds %s to the kernel, and uses %s of CPU time",
                  m->label, be_format_ns(m->time.median).text, be_format_ns(cpu_ns).text);
    }
    be_rows_draw(&chart, section, "waits", "Three ways to wait for a kernel of 2 ms");
}

void be_present_overlap(be_section *section) {
    const json_t *facts = section->study->facts;
    if (json_object_get(facts, "polls"))
        be_headline(section,
                    "during a kernel of 2 ms the host can poll an event %s times, or compute %s "
                    "determinants",
                    be_format_count(be_json_number_at(facts, "polls")).text,
                    be_format_count(be_json_number_at(facts, "determinants")).text);
    present_orders(section);
    present_waits(section);
}
