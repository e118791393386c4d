#include "report/sections/between_sizes.h"

#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/sections/program_figures.h"
#include "report/sections/verdicts.h"
#include "stats/choice.h"
#include "stats/pairs.h"
#include "stats/start_cost.h"
#include "stats/switches.h"

enum { BRIEF_ROWS = 6 };

static be_text count_text(uint64_t count) {
    return be_format_count((double)count);
}

static void tabulate(be_section *section, const char *title, const be_list *sizes, bool intervals) {
    const be_study *study = section->study;
    be_path row = be_pathf("%s", be_size_name(study, 0));
    for (int number = 0; number < be_alternative_count(study); number++)
        row = be_pathf("%s\t%s", row.text, be_alternative_name(study, number).text);
    json_t *rows = be_table(section, title, row.text);
    for (const uint64_t *size = sizes->values; size < sizes->values + sizes->count; size++) {
        row = be_pathf("%s", count_text(*size).text);
        for (int number = 0; number < be_alternative_count(study); number++) {
            const be_measurement *m = be_measured_at(study, number, *size);
            const be_text figure =
                !m ? (be_text){"–"}
                : intervals
                    ? be_figure_text(m)
                    : be_format_figure(m->samples.sense, be_samples_figure(&m->samples).median);
            row = be_pathf("%s\t%s", row.text, figure.text);
        }
        be_row(rows, "%s", row.text);
    }
}

static void plot(be_section *section, const be_switches *switches) {
    const be_study *study = section->study;
    be_lines times = {.x = {.label = be_size_name(study, 0)},
                      .y = be_program_axis(study, BE_SCALE_LOG)},
             lags = {.x = times.x,
                     .y = {.label = "how much worse than the best", .unit = BE_UNIT_TIMES}};
    for (int number = 0; number < be_alternative_count(study); number++) {
        BE_EACH_MEASUREMENT(m, study) {
            if (m->number != number || m->stage == BE_STAGE_CONFIRM)
                continue;
            const be_measurement *best = be_fastest_beside(study, m, false);
            be_lines_add_measured(&times, m->label, be_nth_colour(number), (double)m->size,
                                  be_samples_figure(&m->samples), be_is_disturbed(&m->samples));
            if (be_have_ratio(m->samples.sense, m->level_ns, best->level_ns))
                be_lines_add(&lags, m->label, be_nth_colour(number), (double)m->size,
                             m == best ? be_exactly(1) : be_duel_of(best, m).ratio);
        }
    }
    for (const be_switch *next = switches->at + 1; next < switches->at + switches->count; next++) {
        const be_crossing *crossing = &next->crossing;
        const double from = (double)next->from;
        be_mark mark = {.label =
                            be_textf("%s from %s", be_alternative_name(study, next->number).text,
                                     count_text(next->from).text),
                        .colour = be_nth_colour(next->number),
                        .x = {from, crossing->low ? (double)crossing->low : from,
                              crossing->high ? (double)crossing->high : from},
                        .y = 1};
        be_lines_mark(&lags, mark);
        mark.y = be_lines_at(&times, be_alternative_name(study, next->number).text, from);
        be_lines_mark(&times, mark);
    }
    be_lines_draw(&times, section, "time",
                  be_has_metric(study) ? "The metric of each alternative" : "The time of one call");
    be_lines_draw(&lags, section, "lag", "What it costs to use each alternative");
}

void be_add_break_even(be_section *section, const be_crossing *crossing) {
    const be_measurement *baseline = crossing->largest.baseline,
                         *challenger = crossing->largest.challenger;
    const double once_ns = be_start_cost_of(section->study, challenger->number).first_ns -
                           be_start_cost_of(section->study, baseline->number).first_ns,
                 calls = be_calls_to_repay(&crossing->largest, once_ns);
    json_t *json = json_pack("{ss ss si si sn so}", "baseline", baseline->label, "challenger",
                             challenger->label, "threads", (int)challenger->config.threads,
                             "streams", (int)challenger->config.streams, "memory",
                             "repaid_after_calls", be_json_size((uint64_t)fmin(calls, 1e15)));
    json_object_update_new(json, be_crossing_to_json(crossing));
    if (*challenger->group)
        json_object_set_new(json, "along", json_string(challenger->group));
    json_array_append_new(json_object_get(section->findings, "break_even"), json);
}

static void present_switch(be_section *section, const be_switch *next) {
    const be_crossing *crossing = &next->crossing;
    const be_text who = be_alternative_name(section->study, next->number),
                  whom = be_alternative_name(section->study, next[-1].number);
    if (!crossing->high) {
        be_headline(section, "%s takes over above %s, where %s was left out", who.text,
                    count_text(next->from - 1).text, whom.text);
        return;
    }
    const be_text close =
        be_textf("; from %s to %s it hardly matters, as they differ by under %.0f%%",
                 count_text(next->close_from).text, count_text(next->close_to).text,
                 100 * (BE_HARDLY_MATTERS - 1));
    const be_text verdict = be_pair_sentence(crossing, who.text, whom.text);
    be_headline(section, "%s%s", verdict.text,
                (double)next->close_to > 1.1 * (double)next->close_from ? close.text : "");
    be_add_break_even(section, crossing);
}

/* It is held against the one to use where it comes nearest. */
static void present_loser(be_section *section, const be_switches *switches, int number) {
    const be_study *study = section->study;
    be_duel nearest = {0};
    BE_EACH_MEASUREMENT(m, study) {
        size_t at = switches->count - 1;
        while (at && switches->at[at].from > m->size)
            at--;
        const be_measurement *used =
            m->number == number ? be_race_find(study, m->race, switches->at[at].number) : NULL;
        if (used && (!nearest.size || be_duel_of(used, m).ratio.median < nearest.ratio.median))
            nearest = be_duel_of(used, m);
    }
    if (!nearest.size)
        return;
    const be_measurement *used = nearest.baseline;
    if (!be_have_ratio(used->samples.sense, nearest.challenger->level_ns, used->level_ns))
        be_headline(section, "%s is never the best", nearest.challenger->label);
    else if (be_outcome_of(nearest.ratio) == BE_SLOWER)
        be_headline(section,
                    "%s is never the best. It comes nearest at %s, where it is %s worse than %s",
                    nearest.challenger->label, count_text(nearest.size).text,
                    be_ratio_text(used->samples.sense, nearest.ratio.median * used->level_ns,
                                  used->level_ns)
                        .text,
                    used->label);
    else
        be_headline(section, "%s is never clearly the best, though it ties with %s at %s",
                    nearest.challenger->label, used->label, count_text(nearest.size).text);
    be_duels duels;
    be_pair_duels(study, (be_pair){.challenger = number, .baseline = used->number}, &duels);
    const be_crossing crossing = be_crossing_find(&duels);
    if (switches->count == 1 && crossing.largest.size)
        be_add_break_even(section, &crossing);
}

static void advise(be_section *section, const be_switches *switches, const be_list *sizes) {
    const be_study *study = section->study;
    json_t *ranges = json_array();
    be_path words = {""};
    bool wins[BE_MOST_ALTERNATIVES] = {false};
    for (const be_switch *next = switches->at; next < switches->at + switches->count; next++) {
        const be_text name = be_alternative_name(study, next->number);
        if (next > switches->at)
            words = be_pathf("%s; %s from %s", words.text, name.text, count_text(next->from).text);
        else
            words = be_pathf(switches->count > 1 ? "%s below %s" : "%s at every size", name.text,
                             count_text(next[1].from).text);
        json_array_append_new(ranges, json_pack("{sI so}", "from", (json_int_t)next->from,
                                                "alternative", be_json_text(name.text)));
        wins[next->number % BE_MOST_ALTERNATIVES] = true;
    }
    json_object_set_new(section->findings, "ranges", ranges);
    be_headline(section, "use %s (tried %s to %s)", words.text, count_text(sizes->values[0]).text,
                count_text(sizes->values[sizes->count - 1]).text);
    for (size_t i = 1; i < switches->count; i++)
        present_switch(section, &switches->at[i]);
    for (int number = 0; number < be_alternative_count(study); number++)
        if (!wins[number])
            present_loser(section, switches, number);
}

void be_present_switches(be_section *section, bool advises) {
    const be_study *study = section->study;
    be_list grid = {0}, all = {0};
    BE_EACH_MEASUREMENT(m, study) {
        be_list_add(&all, m->size);
        if (m->stage == BE_STAGE_GRID)
            be_list_add(&grid, m->size);
    }
    be_switches switches = {0};
    if (advises)
        be_switches_find(study, &switches);
    const be_list brief = be_list_thin(&grid, BRIEF_ROWS);
    tabulate(section,
             be_textf("%s%s", be_has_metric(study) ? "The metric" : "The time of one call",
                      brief.count < all.count
                          ? be_textf(", at %zu of the %zu sizes", brief.count, all.count).text
                          : "")
                 .text,
             &brief, false);
    tabulate(section, "Every size, with 95% intervals", &all, true);
    if (switches.count)
        advise(section, &switches, &all);
    plot(section, &switches);
}
