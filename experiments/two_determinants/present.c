#include "experiments/two_determinants/records.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/sweep_plots.h"
#include "report/sections/verdicts.h"

static void add_row(be_rows *chart, const be_measurement *m, const char *colour) {
    be_rows_add(chart,
                (be_chart_row){.label = be_textf("%s%s", m->size ? "the pair: " : "", m->label),
                               .note = be_format_ns(m->time.median),
                               .colour = colour,
                               .value = m->time});
}

static void present_timer(be_section *section, be_rows *chart) {
    const be_measurement *found[BE_COUNT(timer_labels)];
    for (size_t i = 0; i < BE_COUNT(found); i++) {
        found[i] = be_study_find(section->study, timer_group, timer_labels[i]);
        if (!found[i])
            return;
        add_row(chart, found[i], i == 1 ? BE_WINE : BE_GREY);
    }
    const double idle_ns = found[0]->time.median, unused_ns = found[1]->time.median,
                 used_ns = found[2]->time.median;
    be_remark(section,
              "a timer shows %s for 1000 pairs whose results are used, %s if they are unused, and "
              "%s for nothing at all: %s",
              be_format_ns(used_ns).text, be_format_ns(unused_ns).text, be_format_ns(idle_ns).text,
              unused_ns - idle_ns < (used_ns - idle_ns) / 10
                  ? "the compiler has dropped the unused work"
                  : "this build has kept unused work, which an optimising one may drop");
    be_remark(section, "'the pair' is the mean of many calls of a plan, with the call's own cost. "
                       "The timer's rows are single readings, with the timer's cost");
    const json_t *facts = section->study->facts;
    if (json_object_get(facts, "in_64_bits"))
        be_remark(section, "the first determinant is %s; a 32-bit int holds %s",
                  be_json_string_at(facts, "in_64_bits"), be_json_string_at(facts, "in_32_bits"));
}

static void present_payoff(be_section *section, const be_judgement *judged) {
    const be_crossing *crossing = &judged->crossing;
    const be_config *config = be_judged_config(judged);
    if (crossing->verdict != BE_CROSSES || !crossing->low) {
        be_remark(section, "%s", be_verdict_sentence(judged).text);
        return;
    }
    be_headline(section, "%s %s determinants in all, shared between the two",
                be_config_is(config, &be_executor_spawn) ? "two new threads pay"
                                                         : "a pool of two pays",
                be_break_even_text(crossing, true).text);
}

void be_present_two_determinants(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    const be_measurement *pair[3] = {NULL};
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->size == 2 && be_on_curve(m) && m->number < 3) {
            pair[m->number] = m;
            add_row(&chart, m, be_colour_of(&m->config));
        }
    }
    if (pair[0] && pair[1] && pair[2])
        be_headline(section,
                    "the pair takes %s serially, %s on a pool, and %s on two new threads: %s× as "
                    "long as serially",
                    be_format_ns(pair[0]->time.median).text,
                    be_format_ns(pair[2]->time.median).text,
                    be_format_ns(pair[1]->time.median).text,
                    be_format_number(pair[1]->time.median / pair[0]->time.median).text);
    if (pair[0] && pair[1])
        be_headline(
            section,
            "a determinant is 14 operations. A new thread needs a stack, a system call, a turn "
            "from the scheduler and a wake-up at its end, and those take the other %s",
            be_format_ns(fmax(0, pair[1]->time.median - pair[0]->time.median)).text);
    be_judgements judgements;
    be_judge(section->study, &judgements);
    for (size_t i = 0; i < judgements.count; i++)
        present_payoff(section, &judgements.at[i]);
    present_timer(section, &chart);
    be_rows_draw(&chart, section, "", "Two determinants, and what a timer shows");
    be_plot_sweep(&judgements, section, true);
}
