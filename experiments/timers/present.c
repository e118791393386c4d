#include "experiments/timers/records.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"

static be_text reading(const be_section *section, int work, be_timer timer) {
    const be_measurement *m =
        be_study_find(section->study, work_names[work], be_timer_names[timer]);
    return !m                   ? be_textf("no reading")
           : m->time.median < 1 ? be_textf("0")
                                : be_format_ns(m->time.median);
}

/* A work's timers are recorded in order. */
static bool is_recorded(const be_section *section, int work, be_timer last) {
    return be_study_find(section->study, work_names[work], be_timer_names[last]) != NULL;
}

static bool plot(be_section *section, int first, int end, const char *topic, const char *title) {
    static const char *const colours[BE_TIMERS] = {BE_WINE, BE_INDIGO, BE_INDIGO,
                                                   BE_WINE, BE_TEAL,   BE_TEAL};
    be_rows chart = {
        .x = {.label =
                  "what the timer shows (dark red: CPU time; blue: wall time; green: the GPU's)",
              .unit = BE_UNIT_NS}};
    for (int work = first; work < end; work++) {
        for (be_timer timer = 0; timer < BE_TIMERS; timer++) {
            const be_measurement *m =
                be_study_find(section->study, work_names[work], be_timer_names[timer]);
            if (m)
                be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: %s", m->group, m->label),
                                                   .note = reading(section, work, timer),
                                                   .colour = colours[timer],
                                                   .value = be_at_least(m->time, 10)});
        }
    }
    be_rows_draw(&chart, section, topic, title);
    return chart.count > 0;
}

static void tabulate(be_section *section) {
    json_t *rows = be_table(section, "Each timer's resolution and cost",
                            "timer\tsmallest step seen\tone read");
    for (be_timer timer = 0; timer < BE_TIMERS; timer++) {
        const json_t *fact = json_object_get(section->study->facts, be_timer_names[timer]);
        if (fact)
            be_row(rows, "%s\t%s\t%s", be_timer_names[timer],
                   be_format_ns(be_json_number_at(fact, "step_ns")).text,
                   be_format_ns(be_json_number_at(fact, "read_ns")).text);
    }
}

void be_present_timers(be_section *section) {
    const double threads = be_json_number_at(section->study->facts, "threads");
    const be_text busy = be_textf("%.0f thread%s busy for 2 ms", threads, threads == 1 ? "" : "s");
    if (!plot(section, SLEEP, FIRST_LAUNCH, "host",
              be_textf("A sleep, and %s, by each timer", busy.text).text) ||
        !is_recorded(section, BUSY, BE_TIMER_THREAD))
        return;
    tabulate(section);
    be_headline(section,
                "a sleep of %s by CLOCK_MONOTONIC is %s by clock(), which counts only CPU time: a "
                "sleeping thread uses none. On Windows, clock() is wall time",
                reading(section, SLEEP, BE_TIMER_MONOTONIC).text,
                reading(section, SLEEP, BE_TIMER_CLOCK).text);
    be_headline(section,
                "with %s, CLOCK_MONOTONIC shows %s; clock() adds up all the threads and shows %s; "
                "the waiting thread's own CPU time is %s",
                busy.text, reading(section, BUSY, BE_TIMER_MONOTONIC).text,
                reading(section, BUSY, BE_TIMER_CLOCK).text,
                reading(section, BUSY, BE_TIMER_THREAD).text);
    if (!plot(section, FIRST_LAUNCH, WORKS, "kernel",
              "A kernel that writes 11 bytes, by each timer") ||
        !is_recorded(section, AVERAGED, BE_TIMER_IN_KERNEL))
        return;
    be_remark(section,
              "a host timer shows %s for the hello kernel without a synchronise, which is only the "
              "launch; %s with one; and %s on a kernel's first launch, once its module is loaded",
              reading(section, NO_SYNCHRONISE, BE_TIMER_MONOTONIC).text,
              reading(section, SYNCHRONISE, BE_TIMER_MONOTONIC).text,
              reading(section, FIRST_LAUNCH, BE_TIMER_MONOTONIC).text);
    const double very_first_ns = be_json_number_at(section->study->facts, "very_first_launch_ns");
    if (very_first_ns > 0)
        be_remark(section, "the very first launch, which loads the module too, took %s",
                  be_format_ns(very_first_ns).text);
    be_remark(section,
              "a launch only queues the kernel and returns. A host timer then covers the queueing, "
              "or with a synchronise also the trip to the GPU and back; events cover only the "
              "GPU's part");
    be_remark(section,
              "events show %s for one warm launch and %s each for 100 in a row; the kernel's own "
              "clock shows %s",
              reading(section, SYNCHRONISE, BE_TIMER_EVENTS).text,
              reading(section, AVERAGED, BE_TIMER_EVENTS).text,
              reading(section, AVERAGED, BE_TIMER_IN_KERNEL).text);
}
