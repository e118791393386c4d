#include "experiments/overheads/records.h"
#include "report/plot/rows.h"

#include <math.h>

/* The rung above this one, or the lowest if that is NULL. */
static const be_measurement *next_up(const be_study *study, const be_measurement *below) {
    const be_measurement *next = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        const bool above = !below || m->time.median > below->time.median ||
                           (m->time.median == below->time.median && m > below);
        if (!*m->group && m->config.executor && above &&
            (!next || m->time.median < next->time.median))
            next = m;
    }
    return next;
}

void be_present_overheads(be_section *section) {
    const be_measurement *yardstick =
        be_study_find(section->study, yardstick_group, be_executors[0]->name);
    if (!yardstick || !yardstick->size)
        return;
    const double determinant_ns = yardstick->time.median / (double)yardstick->size;
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS},
                     .note_heading = "time = determinants meanwhile"};
    json_t *rows = be_table(section, "The ladder",
                            "operation\tmedian (95% interval)\tdeterminants you could have "
                            "computed meanwhile");
    for (const be_measurement *m = NULL; (m = next_up(section->study, m));) {
        const be_text time = be_format_ns(m->time.median);
        const be_text lost = be_format_count(round(m->time.median / determinant_ns));
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_textf("%s = %s", time.text, lost.text),
                                           .colour = be_colour_of(&m->config),
                                           .value = m->time});
        be_row(rows, "%s\t%s\t%s", m->label, be_format_time(m->time).text, lost.text);
        const bool chief = strstr(m->label, "spinning") ||
                           strcmp(m->label, "create a thread") == 0 ||
                           strcmp(m->label, context_label) == 0;
        if (chief || strstr(m->label, "sleeping") || strstr(m->label, "clock"))
            (chief ? be_headline : be_remark)(section,
                                              "to %s takes %s, the time of %s determinants",
                                              m->label, time.text, lost.text);
    }
    be_remark(section, "one 3×3 determinant takes %s, in cache and on one thread",
              be_format_ns(determinant_ns).text);
    be_rows_draw(&chart, section, "",
                 "Overheads, and the determinants you could have computed meanwhile");
}
