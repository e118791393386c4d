#include "report/sections/program_knobs.h"

#include "base/visible.h"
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
    size_t others = 0, rivals = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == winner->race && m != winner && be_ties_with(winner, m)) {
            words = be_pathf("%s%s%s", words.text, *words.text ? "; " : "", m->label);
            json_array_append_new(ties,
                                  be_space_values(be_program_space(study), (size_t)m->number));
        }
        rivals += m->race == winner->race && m != winner;
        others += m->race == BE_SEARCH_RACE && !be_race_find(study, winner->race, m->number) &&
                  be_outcome_of_medians(m->level_ns, winner->level_ns) != BE_SLOWER;
    }
    if (*words.text)
        be_headline(section, "it ties with %s%s", words.text,
                    others ? be_textf(". In the search %zu more came within 5%%", others).text
                           : "");
    else if (rivals)
        be_headline(section, "nothing ties with it");
    json_object_set_new(section->findings, "ties", ties);
}

/* Of changing one of the winner's knobs. */
typedef struct effect {
    double worst;   /* over the winner; infinite if a metric changes its sign */
    size_t missing; /* values that have no figure with the winner's other knobs */
} effect;

/* Adds a row for each of the knob's values, with the winner's others. */
static effect chart_knob(be_section *section, const be_measurement *winner, size_t knob,
                         be_rows *chart) {
    const be_study *study = section->study;
    const json_t *space = be_program_space(study);
    const size_t count = be_knob_count(space, knob);
    effect found = {.worst = 1};
    for (size_t i = 0; i < count; i++) {
        const size_t number = be_knob_set(space, (size_t)winner->number, knob, i);
        const be_measurement *m = be_race_find(study, winner->race, (int)number);
        const double cost = m ? m->level_ns : be_least_in_search(study, (int)number),
                     own = m ? winner->level_ns : be_least_in_search(study, winner->number),
                     ratio = cost / own;
        if (cost == 0 || own == 0) {
            found.missing++;
            continue;
        }
        const bool has_ratio = be_have_ratio(winner->samples.sense, cost, own);
        found.worst = has_ratio ? fmax(found.worst, ratio) : INFINITY;
        if (has_ratio && (m == winner || i % be_ceil_div(count, MOST_VALUES_SHOWN) == 0))
            be_rows_add(chart,
                        (be_chart_row){
                            .label = be_textf("%s=%.60s", be_knob_name(space, knob),
                                              be_visible(be_knob_value(space, number, knob)).text),
                            .note = m == winner ? be_textf("the winner's")
                                                : be_textf("%s×", be_format_number(ratio).text),
                            .colour = m == winner            ? BE_INDIGO
                                      : ratio > least_effect ? BE_ROSE
                                                             : BE_GREY,
                            .value = be_exactly(ratio)});
    }
    return found;
}

static void add_to_list(be_path *list, const char *name, const char *more) {
    *list = be_pathf("%s%s%s%s", list->text, *list->text ? ", " : "", name, more);
}

void be_present_knobs(be_section *section, const be_measurement *winner) {
    const json_t *space = be_program_space(section->study);
    present_ties(section, winner);
    be_rows chart = {.x = {.label = "how much worse than the winner", .unit = BE_UNIT_TIMES},
                     .level = 1,
                     .kinds = {"the winner's", "over 10% worse", "about as good"},
                     .colours = {BE_INDIGO, BE_ROSE, BE_GREY}};
    json_t *effects = json_object();
    size_t values = 0;
    be_path matter = {""}, idle = {""}, unknown = {""};
    for (size_t knob = 0; knob < json_array_size(space); knob++) {
        const char *name = be_knob_name(space, knob);
        if (be_knob_count(space, knob) < 2)
            continue;
        values += be_knob_count(space, knob);
        const effect found = chart_knob(section, winner, knob, &chart);
        const bool matters = found.worst > least_effect;
        json_object_set_new(effects, name,
                            be_json_number(matters || !found.missing ? found.worst : NAN));
        add_to_list(matters         ? &matter
                    : found.missing ? &unknown
                                    : &idle,
                    name,
                    matters && isfinite(found.worst)
                        ? be_textf(" (up to %s× worse%s)", be_format_number(found.worst).text,
                                   found.missing ? " among the values measured" : "")
                              .text
                        : "");
    }
    if (*matter.text)
        be_headline(section, "what matters, if changed alone: %s", matter.text);
    if (*idle.text)
        be_headline(section, "what changes it by under 10%%: %s", idle.text);
    if (*unknown.text)
        be_headline(section, "what cannot be judged, since some values were left out: %s",
                    unknown.text);
    json_object_set_new(section->findings, "effects", effects);
    be_rows_draw(&chart, section, "knobs",
                 be_textf("Changing one of the winner's knobs%s",
                          chart.count < values
                              ? be_textf(": %zu of the %zu values", chart.count, values).text
                              : "")
                     .text);
}
