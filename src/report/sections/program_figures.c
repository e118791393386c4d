#include "report/sections/program_figures.h"

bool be_has_fact(const be_study *study, const char *name) {
    return json_is_true(json_object_get(study->facts, name));
}

bool be_has_metric(const be_study *study) {
    return *be_json_string_at(study->facts, "metric");
}

be_interval be_program_figure(const be_study *study, be_interval stored) {
    return be_has_fact(study, "higher")
               ? (be_interval){BE_RATE_SCALE / stored.median, BE_RATE_SCALE / stored.high,
                               BE_RATE_SCALE / stored.low}
               : stored;
}

be_text be_program_figure_text(const be_study *study, be_interval stored) {
    const be_interval figure = be_program_figure(study, stored);
    if (!be_has_metric(study))
        return be_format_time(figure);
    return be_textf("%s (%s–%s)", be_format_number(figure.median).text,
                    be_format_number(figure.low).text, be_format_number(figure.high).text);
}

be_axis be_program_axis(const be_study *study, be_scale scale) {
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
