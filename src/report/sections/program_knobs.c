#include "report/sections/program_knobs.h"

#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/program_figures.h"
#include "stats/winner.h"

/* The losers have only two runs each, so a smaller effect may be noise. */
static const double least_effect = 1.1;

enum { MOST_VALUES_SHOWN = 12 };

static void present_ties(be_section *section, const be_measurement *winner) {
    const be_study *study = section->study;
    json_t *ties = json_array();
    be_path words = {""};
    size_t others = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == winner->race && m != winner && be_ties_with(winner, m)) {
            words = be_pathf("%s%s%s", words.text, *words.text ? "; " : "", m->label);
            json_array_append_new(ties,
                                  be_space_values(be_program_space(study), (size_t)m->number));
        }
        others += m->race == BE_SEARCH_RACE && !be_race_find(study, winner->race, m->number) &&
                  be_outcome_of_medians(m->level_ns, winner->level_ns) != BE_SLOWER;
    }
    if (*words.text)
        be_headline(section, "it ties with %s%s", words.text,
                    others ? be_textf(". In the search %zu more came within 5%%", others).text
                           : "");
    else
        be_headline(section, "nothing ties with it");
    json_object_set_new(section->findings, "ties", ties);
}

/* Adds a row for each of the knob's values, with the winner's others. Returns the worst over the
 * best. */
static double chart_knob(be_section *section, const be_measurement *winner, size_t knob,
                         be_rows *chart) {
    const be_study *study = section->study;
    const json_t *space = be_program_space(study);
    const double own = be_least_in_search(study, winner->number);
    double effect = 1;
    for (size_t i = 0; own > 0 && i < be_knob_count(space, knob); i++) {
        const size_t number = be_knob_set(space, (size_t)winner->number, knob, i);
        const be_measurement *m = be_race_find(study, BE_CONFIRMING_RACE, (int)number);
        const double ratio =
            m ? m->level_ns / winner->level_ns : be_least_in_search(study, (int)number) / own;
        m = m ? m : be_race_find(study, BE_SEARCH_RACE, (int)number);
        effect = fmax(effect, ratio);
        if (m && (be_knob_count(space, knob) <= MOST_VALUES_SHOWN || m == winner ||
                  i % be_ceil_div(be_knob_count(space, knob), MOST_VALUES_SHOWN) == 0))
            be_rows_add(chart,
                        (be_chart_row){.label = be_textf("%s=%.60s", be_knob_name(space, knob),
                                                         be_knob_value(space, number, knob)),
                                       .note = m == winner
                                                   ? be_textf("the winner's")
                                                   : be_textf("%s×", be_format_number(ratio).text),
                                       .colour = m == winner            ? BE_INDIGO
                                                 : ratio > least_effect ? BE_ROSE
                                                                        : BE_GREY,
                                       .value = be_exactly(ratio)});
    }
    return effect;
}

void be_present_knobs(be_section *section, const be_measurement *winner) {
    const json_t *space = be_program_space(section->study);
    present_ties(section, winner);
    be_rows chart = {.x = {.label = "how much worse than the winner", .unit = BE_UNIT_TIMES},
                     .level = 1};
    json_t *effects = json_object();
    be_path matter = {""}, idle = {""};
    for (size_t knob = 0; knob < json_array_size(space); knob++) {
        if (be_knob_count(space, knob) < 2)
            continue;
        const double effect = chart_knob(section, winner, knob, &chart);
        json_object_set_new(effects, be_knob_name(space, knob), be_json_number(effect));
        if (effect > least_effect)
            matter = be_pathf("%s%s%s (up to %s× worse)", matter.text, *matter.text ? ", " : "",
                              be_knob_name(space, knob), be_format_number(effect).text);
        else
            idle = be_pathf("%s%s%s", idle.text, *idle.text ? ", " : "", be_knob_name(space, knob));
    }
    if (*matter.text)
        be_headline(section, "what matters, if changed alone: %s", matter.text);
    if (*idle.text)
        be_headline(section, "what changes it by under 10%%: %s", idle.text);
    json_object_set_new(section->findings, "effects", effects);
    be_rows_draw(&chart, section, "knobs", "Changing one of the winner's knobs");
}
