#include "report/sections/program_sizes.h"

#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/sections/program_figures.h"
#include "report/sections/verdicts.h"
#include "stats/faster.h"
#include "stats/ranges.h"

static void plot(be_section *section, const be_crossing *crossing, const be_duels *duels) {
    const be_study *study = section->study;
    const be_measurement *baseline = duels->at->baseline, *challenger = duels->at->challenger;
    const char *colour = be_executor_pool.colour;
    be_lines chart = {.x = {.label = "size"}, .y = be_program_axis(study, BE_SCALE_LOG)};
    for (int others = 0; others < 2; others++) {
        BE_EACH_MEASUREMENT(m, study) {
            const bool own = m->number == baseline->number || m->number == challenger->number;
            if (m->race >= BE_FIRST_SIZE_RACE && m->size &&
                (own ? m->stage != BE_STAGE_CONFIRM : m->stage == BE_STAGE_GRID) && own != others)
                be_lines_add_measured(&chart, m->label,
                                      m->number == baseline->number ? be_executors[0]->colour
                                      : own                         ? colour
                                                                    : BE_GREY,
                                      (double)m->size, be_samples_figure(&m->samples),
                                      be_is_disturbed(&m->samples));
        }
    }
    if (crossing->verdict == BE_CROSSES && crossing->low)
        be_lines_mark(
            &chart,
            (be_mark){.label = be_textf("%s: %s", challenger->label,
                                        be_break_even_text(crossing, true).text),
                      .colour = colour,
                      .x = {(double)crossing->size, (double)crossing->low, (double)crossing->high},
                      .y = be_lines_at(&chart, baseline->label, (double)crossing->size)});
    be_lines_draw(&chart, section, "sizes", "The command against its size");
}

/* The finding gets an entry, and the section a sentence, for each pair that has been raced. */
static be_crossing judge(be_section *section, const be_study *sizes, be_pair pair, uint64_t from,
                         uint64_t to, be_duels *duels) {
    be_pair_duels(sizes, pair, duels);
    be_duels_keep(duels, from, to);
    const be_crossing crossing = be_crossing_find(duels);
    if (duels->count == 0)
        return crossing;
    const be_measurement *baseline = duels->at->baseline, *challenger = duels->at->challenger;
    be_headline(section, "%s",
                be_pair_sentence(&crossing, challenger->label, baseline->label).text);
    section->withheld |= crossing.withheld;
    json_t *json = json_pack("{ss ss si si}", "baseline", baseline->label, "challenger",
                             challenger->label, "threads", (int)challenger->config.threads,
                             "streams", (int)challenger->config.streams);
    json_object_update_new(json, be_crossing_to_json(&crossing));
    json_array_append_new(json_object_get(section->findings, "break_even"), json);
    return crossing;
}

static void tabulate(be_section *section, const be_duels *duels) {
    json_t *rows = be_table(section, "By size",
                            be_textf("size\t%.100s\t%.100s\tspeed-up", duels->at->baseline->label,
                                     duels->at->challenger->label)
                                .text);
    for (const be_duel *duel = duels->at; duel < duels->at + duels->count; duel++)
        if (duel->challenger->stage != BE_STAGE_CONFIRM)
            be_row(rows, "%s\t%s\t%s\t%s", be_format_count((double)duel->size).text,
                   be_figure_text(duel->baseline).text, be_figure_text(duel->challenger).text,
                   be_ratio_text(duel->baseline->samples.sense, duel->baseline->level_ns,
                                 duel->baseline->level_ns * duel->ratio.median)
                       .text);
}

/* Where the one with more threads is behind at the largest size, but less so than before. */
static void suggest_larger_sizes(be_section *section, const be_duels *duels) {
    const be_duel *first = duels->at, *last = duels->at + duels->count - 1;
    const bool wider = last->challenger->config.threads > last->baseline->config.threads;
    const be_measurement *many = wider ? last->challenger : last->baseline,
                         *few = wider ? last->baseline : last->challenger;
    const double before = wider ? first->ratio.median : 1 / first->ratio.median,
                 after = wider ? last->ratio.median : 1 / last->ratio.median;
    if (many->config.threads > few->config.threads && after > 1 &&
        be_outcome_of_medians(after, before) == BE_FASTER)
        be_headline(
            section,
            "%s is behind, but the gap narrows from %s× at %s to %s× at %s, so try larger --sizes",
            many->label, be_format_number(before).text, be_format_count((double)first->size).text,
            be_format_number(after).text, be_format_count((double)last->size).text);
}

static void present_ranges(be_section *section, const be_ranges *ranges) {
    const json_t *space = be_program_space(section->study);
    json_t *list = json_array();
    be_path words = {""};
    for (const be_best_range *range = ranges->at; range < ranges->at + ranges->count; range++) {
        words = be_pathf("%s%sfrom %s: %s", words.text, *words.text ? "; " : "",
                         be_format_count((double)range->from).text, range->best->label);
        json_array_append_new(list, json_pack("{sI ss so}", "from", (json_int_t)range->from,
                                              "label", range->best->label, "values",
                                              be_space_values(space, (size_t)range->best->number)));
    }
    if (ranges->count > 1)
        be_headline(section, "the best %s", words.text);
    json_object_set_new(section->findings, "ranges", list);
}

/* The one that was asked about; or else the best at the largest size, against the best before it or
 * the runner-up. */
static be_pair main_pair(const be_study *sizes, const be_ranges *ranges) {
    const json_t *asked = json_object_get(sizes->facts, "duel");
    if (asked)
        return (be_pair){.challenger =
                             (int)json_integer_value(json_object_get(asked, "challenger")),
                         .baseline = (int)json_integer_value(json_object_get(asked, "baseline"))};
    const be_measurement *best = ranges->at[ranges->count - 1].best,
                         *other = ranges->count > 1 ? ranges->at[ranges->count - 2].best : NULL;
    BE_EACH_MEASUREMENT(m, sizes) {
        if (ranges->count == 1 && m->number != best->number &&
            (!other || m->size > other->size || (m->size == other->size && be_is_ahead(m, other))))
            other = m;
    }
    return (be_pair){.challenger = best->number, .baseline = other ? other->number : -1};
}

void be_present_program_sizes(be_section *section) {
    const be_study sizes = be_study_group(section->study, BE_SIZES_GROUP);
    be_ranges ranges;
    be_ranges_find(&sizes, NULL, &ranges);
    if (!ranges.count)
        return;
    present_ranges(section, &ranges);
    json_object_set_new(section->findings, "break_even", json_array());
    be_duels duels;
    const be_pair pair = main_pair(&sizes, &ranges);
    const be_crossing crossing = judge(section, &sizes, pair, 0, UINT64_MAX, &duels);
    if (duels.count) {
        tabulate(section, &duels);
        plot(section, &crossing, &duels);
        suggest_larger_sizes(section, &duels);
    }
    for (size_t i = ranges.count; i-- > 1;) {
        const be_boundary next = be_boundary_at(&ranges, i);
        if (next.pair.challenger != pair.challenger || next.pair.baseline != pair.baseline)
            judge(section, &sizes, next.pair, next.from, next.to, &duels);
    }
}
