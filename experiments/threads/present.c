#include "experiments/threads/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/sections/advice.h"
#include "runtime/label.h"
#include "runtime/machine/placement.h"
#include "stats/pairs.h"

static void tabulate(be_section *section, const char *group, const char *subject,
                     const be_measurement *best) {
    json_t *rows = be_table(section, be_textf("For %s", subject).text,
                            "config\tmedian (95% interval)\tspeed-up over serial\tadvice");
    const be_measurement *serial = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        serial = be_config_is(&m->config, &be_executor_serial) ? m : serial;
        if (strcmp(m->group, group) == 0 && serial && serial->race == m->race)
            be_row(rows, "%s\t%s\t%s×\t%s", be_config_label(&m->config, BE_LABEL_FULL).text,
                   be_format_time(m->time).text,
                   be_format_number(1 / be_duel_of(serial, m).ratio.median).text,
                   m == best ? "← use this" : "");
    }
}

static void present_case(be_section *section, size_t index, bool fresh) {
    const be_text group = group_of(index, fresh);
    be_lines chart = {
        .x = {.label = "threads in the pool", .scale = BE_SCALE_DOUBLING},
        .y = {.label = "speed-up over serial", .unit = BE_UNIT_TIMES, .scale = BE_SCALE_DOUBLING},
        .level = 1};
    const be_measurement *serial = NULL;
    be_duel duels[BE_MAX_CONFIGS];
    be_timing winners[BE_MAX_CONFIGS];
    size_t count = 0;
    bool disturbed = false;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (strcmp(m->group, group.text) != 0)
            continue;
        if (be_config_is(&m->config, &be_executor_serial))
            serial = m;
        if (!be_config_is(&m->config, &be_executor_pool) || !serial || serial->race != m->race)
            continue;
        const be_duel duel = be_duel_in(section->study, serial, m);
        disturbed |= duel.disturbed;
        be_lines_add(&chart,
                     m->config.pin == BE_PIN_NONE ? "unpinned" : be_pin_names[m->config.pin],
                     be_executor_pool.colour, m->config.threads, be_inverse(duel.ratio));
        if (m->config.threads > 1 && be_outcome_of(duel.ratio) == BE_FASTER &&
            count < BE_MAX_CONFIGS) {
            /* Placements may have had races of their own, so times count against serial's. */
            winners[count] = (be_timing){&m->config, duel.ratio.median, m};
            duels[count++] = duel;
        }
    }
    if (!serial)
        return;
    const be_duel best = count ? duels[be_recommend(winners, count)] : (be_duel){0};
    const be_text subject =
        be_textf("%s of %s items, on %s data", cases[index].character,
                 be_format_count((double)serial->size).text, be_case_of(serial));
    for (size_t i = 0, points = chart.series->count; i < points; i++)
        be_lines_add(&chart, "ideal", BE_GREY, chart.series->x[i], be_exactly(chart.series->x[i]));
    tabulate(section, group.text, subject.text, best.challenger);
    be_lines_draw(&chart, section, group.text,
                  be_textf("Threads and placement: %s", subject.text).text);
    section->withheld |= disturbed;
    if (!best.challenger) {
        be_headline(section, "for %s, no pool is clearly faster than serial at that size",
                    subject.text);
        return;
    }
    be_headline(section, "for %s, use %u threads with --pin %s: %s× as fast as serial",
                subject.text, best.challenger->config.threads,
                be_pin_names[best.challenger->config.pin],
                be_format_number(1 / best.ratio.median).text);
    be_give_command(section, be_run_command(cases[index].workload->name, best.challenger).text);
}

void be_present_threads(be_section *section) {
    section->recommends = section->has_all_times = true;
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        present_case(section, i, true);
        present_case(section, i, false);
    }
    be_remark(section, "the advice is the fewest threads that are not clearly slower than the "
                       "fastest, and within a quarter of it");
}
