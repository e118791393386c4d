#include "report/sections/program_figures.h"

#include "stats/winner.h"

bool be_has_fact(const be_study *study, const char *name) {
    return json_is_true(json_object_get(study->facts, name));
}

bool be_has_metric(const be_study *study) {
    return *be_json_string_at(study->facts, "metric");
}

bool be_is_best_evidence(const be_study *study, const be_measurement *m) {
    return m->race == BE_CONFIRMING_RACE ||
           (m->race <= BE_SEARCH_RACE && !be_race_find(study, BE_CONFIRMING_RACE, m->number));
}

be_text be_figure_text(const be_measurement *m) {
    const be_interval figure = be_samples_figure(&m->samples);
    const be_sense sense = m->samples.sense;
    if (m->samples.count < BE_MIN_SAMPLES)
        return be_format_figure(sense, figure.median);
    return be_textf("%s (%s%s%s)", be_format_figure(sense, figure.median).text,
                    be_format_figure(sense, figure.low).text, figure.low < 0 ? " to " : "–",
                    be_format_figure(sense, figure.high).text);
}

json_t *be_figure_to_json(const be_measurement *m) {
    const be_interval figure = be_samples_figure(&m->samples);
    const bool metric = m->samples.sense != BE_TIME;
    return json_pack("{sf sf sf si}", metric ? "median" : "median_ns", figure.median,
                     metric ? "low" : "low_ns", figure.low, metric ? "high" : "high_ns",
                     figure.high, "runs", (int)m->samples.count);
}

be_text be_ratio_text(be_sense sense, double cost, double other_cost) {
    return be_have_ratio(sense, cost, other_cost)
               ? be_textf("%s×", be_format_number(cost / other_cost).text)
               : (be_text){"–"};
}

be_axis be_program_axis(const be_study *study, be_scale scale) {
    BE_EACH_MEASUREMENT(m, study) {
        scale = be_samples_figure(&m->samples).low > 0 ? scale : BE_SCALE_LINEAR;
    }
    return (be_axis){.label = !be_has_metric(study)          ? "time"
                              : be_has_fact(study, "higher") ? "the metric; higher is better"
                                                             : "the metric; lower is better",
                     .unit = be_has_metric(study) ? BE_UNIT_COUNT : BE_UNIT_NS,
                     .scale = scale};
}

const json_t *be_program_space(const be_study *study) {
    const json_t *space = json_object_get(study->facts, "knobs");
    const size_t count = be_space_count(space);
    return count && count <= BE_MOST_COMBINATIONS ? space : NULL;
}
