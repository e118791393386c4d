#include "report/sections/machines_plots.h"

#include "records/traits.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/verdicts.h"
#include "stats/pairs.h"

be_text be_machine_name(const be_machines *all, size_t side) {
    return be_textf("%c (%.200s)", 'A' + (int)side,
                    be_machine_brief(json_object_get(all->results[side].header, "machine")).text);
}

void be_key_by_machine(const be_machines *all, be_text *names, be_rows *chart) {
    for (size_t i = 0; i < all->count; i++) {
        names[i] = be_machine_name(all, i);
        chart->kinds[i] = names[i].text, chart->colours[i] = be_nth_colour((int)i);
    }
}

bool be_has_work(const be_match *match) {
    return strcmp(match->name, "empty") != 0 && strcmp(match->name, "empty" BE_FRESH_SUFFIX) != 0;
}

void be_plot_leads(const be_machines *all, be_section *section) {
    be_rows chart = {
        .x = {.label = "speed of its best way of running, against A's; right is faster",
              .unit = BE_UNIT_TIMES},
        .level = 1};
    be_text names[BE_MAX_SIDES];
    be_key_by_machine(all, names, &chart);
    be_match match;
    for (size_t index = 0; be_match_at(all, index, &match); index++) {
        if (!match.best[0] || !be_has_work(&match))
            continue;
        be_rows_add(&chart,
                    (be_chart_row){.label = be_textf("%s at %s", match.title.text,
                                                     be_format_count((double)match.size).text)});
        const double first_ns = be_match_time(match.studies[0], match.best[0]).median;
        for (size_t i = 0; i < all->count; i++) {
            if (!match.best[i])
                continue;
            const be_interval time = be_match_time(match.studies[i], match.best[i]);
            be_rows_dot(
                &chart, chart.kinds[i], chart.colours[i],
                (be_interval){first_ns / time.median, first_ns / time.high, first_ns / time.low});
        }
    }
    be_rows_draw(&chart, section, "leads", "Which machine is faster at what");
}

/* From the same duels as the stated break-even, so that the curve crosses 1 at the ring. */
static void add_speed_up(be_lines *chart, const be_study *study, const be_crossing *crossing,
                         char machine) {
    const be_measurement *challenger = crossing->largest.challenger;
    const be_text name = be_textf("%c: %s", machine, challenger->label);
    const char *colour = be_colour_of(&challenger->config);
    be_duels duels;
    be_points points;
    be_pair_duels(study, (be_pair){.challenger = challenger->number}, &duels);
    be_points_of(&duels, &points);
    for (int i = 0; i < points.count; i++)
        be_lines_add(chart, name.text, colour, (double)points.at[i].size,
                     be_exactly(exp(-points.at[i].log_ratio)));
    if (crossing->verdict == BE_CROSSES && crossing->low)
        be_lines_mark(chart, (be_mark){.label = be_textf("%s: %s", name.text,
                                                         be_break_even_text(crossing, true).text),
                                       .colour = colour,
                                       .x = {(double)crossing->size, (double)crossing->low,
                                             (double)crossing->high},
                                       .y = 1});
}

void be_plot_match(const be_machines *all, const be_match *match, const be_break_evens *answers,
                   be_section *section) {
    be_lines times = {.x = {.label = "size"},
                      .y = {.label = "its best time; lower is faster", .unit = BE_UNIT_NS}},
             speed_ups = {.x = times.x,
                          .y = {.label = "speed-up over its own serial code; higher is faster",
                                .unit = BE_UNIT_TIMES},
                          .level = 1};
    size_t sides = 0;
    for (size_t i = 0; i < all->count; i++)
        sides += match->studies[i] != NULL;
    for (size_t i = 0; sides > 1 && be_has_work(match) && i < all->count; i++) {
        const be_study *study = match->studies[i];
        for (size_t at = 0; study && at < study->count; at++) {
            const be_measurement *m = &study->measurements[at];
            const be_measurement *best =
                m->number == 0 && be_on_curve(m) ? be_best_at(study, m->size) : NULL;
            if (best)
                be_lines_add(&times, be_machine_name(all, i).text, be_nth_colour((int)i),
                             (double)m->size, be_match_time(study, best));
        }
        /* A pool and the GPU stand for their kinds, which keeps the curves few enough to read. */
        for (const be_crossing *c = answers[i].crossings; c < answers[i].crossings + BE_FAMILIES;
             c++)
            if (c->largest.challenger &&
                (be_config_is(&c->largest.challenger->config, &be_executor_pool) ||
                 be_config_is(&c->largest.challenger->config, &be_executor_gpu)))
                add_speed_up(&speed_ups, study, c, (char)('A' + i));
    }
    be_lines_draw(&times, section, be_textf("time-%s", match->name).text,
                  be_textf("%s: each machine at its best", match->title.text).text);
    be_lines_draw(&speed_ups, section, be_textf("speedup-%s", match->name).text,
                  be_textf("%s: where a pool and the GPU start to pay", match->title.text).text);
}
