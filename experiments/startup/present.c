#include "experiments/startup/records.h"
#include "report/plot/lines.h"
#include "report/plot/rows.h"
#include "runtime/label.h"
#include "stats/pairs.h"

#include <math.h>

static const be_measurement *total_of(const be_section *section, size_t setting) {
    return be_study_find(section->study, setting_names[setting], lap_names[LAP_TOTAL]);
}

static void plot_settings(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
                     .note_heading = lap_names[LAP_TOTAL]};
    memcpy(chart.kinds, lap_names, LAP_TOTAL * sizeof *lap_names);
    for (size_t i = 0; i < BE_COUNT(settings); i++) {
        const be_measurement *total = total_of(section, i);
        if (!total)
            continue;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", setting_names[i]),
                                           .note = be_format_time(total->time)});

        for (size_t lap = 0; lap < LAP_TOTAL; lap++) {
            const be_measurement *m = be_study_find(section->study, total->group, lap_names[lap]);
            be_rows_stack(&chart, lap, m ? m->time.median : 0);
        }
    }
    be_rows_draw(&chart, section, "", "CUDA start-up and teardown in a new process");
}

static void compare_settings(be_section *section, const be_measurement *usual) {
    for (size_t i = 1; i < BE_COUNT(settings); i++) {
        const be_measurement *other = total_of(section, i);
        if (!other)
            continue;
        const int side = be_outcome_of(be_duel_of(usual, other).ratio);
        const be_text change = be_format_ns(fabs(other->time.median - usual->time.median));
        be_remark(section, "setting %s=%s %s%s", settings[i].variable, settings[i].value,
                  side > 0   ? "saves "
                  : side < 0 ? "adds "
                             : "makes no clear difference",
                  side ? change.text : "");
    }
}

/* By the rule of the sweeps' tables, so that both give one answer. */
static void present_repayment(be_section *section) {
    be_lines chart = {.x = {.label = "items in each call of polynomial"}, .y = {.label = "calls"}};
    be_duel last = {0};
    double last_calls = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (!be_config_is(&m->config, &be_executor_gpu) || m == section->study->measurements ||
            m[-1].race != m->race || !m[-1].config.executor)
            continue;
        last = be_duel_of(m - 1, m);
        last_calls = be_calls_to_repay(&last, be_phases_total(&m->one_off));
        if (last_calls > 0)
            be_lines_add(&chart, be_textf("%s against %s", m->label, m[-1].label).text,
                         be_executor_gpu.colour, (double)m->size, be_exactly(last_calls));
    }
    be_lines_draw(&chart, section, "repay",
                  "Calls that repay start-up, teardown, allocation and page-locking, at sizes "
                  "where the GPU leads");
    if (last.challenger && last_calls > 0)
        be_headline(section,
                    "against %s on warm data, polynomial at %s items repays that, and %s for its "
                    "memory, after %s call%s",
                    be_config_label(&last.baseline->config, BE_LABEL_SENTENCE).text,
                    be_format_count((double)last.size).text,
                    be_format_ns(be_phases_total(&last.challenger->one_off) -
                                 be_cuda_ns(&last.challenger->one_off))
                        .text,
                    be_format_count(last_calls).text, last_calls > 1 ? "s" : "");
    else if (last.baseline && !last.disturbed)
        be_headline(section,
                    "polynomial at %s items never repays that: the GPU has no lead over %s",
                    be_format_count((double)last.size).text,
                    be_config_label(&last.baseline->config, BE_LABEL_SENTENCE).text);
}

void be_present_startup(be_section *section) {
    plot_settings(section);
    const be_measurement *usual = total_of(section, 0);
    if (!usual)
        return;
    be_headline(section, "starting and ending CUDA costs a process %s",
                be_format_time(usual->time).text);
    compare_settings(section, usual);
    present_repayment(section);
}
