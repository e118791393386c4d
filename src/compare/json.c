#include "compare/comparison.h"

static json_t *value_to_json(be_interval value) {
    return json_pack("{so so so}", "value", be_json_number(value.median), "low",
                     be_json_number(value.low), "high", be_json_number(value.high));
}

static json_t *contrast_to_json(const be_contrast *contrast) {
    json_t *rows = json_array();
    for (const be_change *change = contrast->changes; change < contrast->changes + contrast->count;
         change++) {
        const be_figure *figure = change->before;
        const be_sense sense = figure->sense;
        const be_interval ratio = be_has_ratio(change) ? change->ratio : be_exactly(NAN);
        json_array_append_new(
            rows,
            json_pack("{so so so ss so so so sb sb so ss?}", "experiment",
                      be_json_text(figure->experiment), "label", be_json_text(figure->label),
                      "size", be_json_size(figure->size), "kind",
                      figure->break_even ? "break_even"
                      : sense == BE_TIME ? "time_ns"
                                         : "metric",
                      "before", value_to_json(be_values_of(sense, figure->value)), "after",
                      value_to_json(be_values_of(sense, change->after->value)), "ratio",
                      value_to_json(ratio), "moved", change->moved, "disturbed", !change->judged,
                      "sizes", be_json_size(change->sizes), "machine_moved",
                      change->excuse < BE_REFERENCES ? be_reference_names[change->excuse] : NULL));
    }
    return json_pack("{so so sI sI so so}", "before", be_json_text(contrast->before->name.text),
                     "after", be_json_text(contrast->after->name.text), "moved",
                     (json_int_t)contrast->moved, "missing", (json_int_t)contrast->lost_curves,
                     "rows", rows, "costs", be_cost_changes(contrast));
}

static json_t *group_to_json(const be_group *group) {
    json_t *runs = json_array(), *outliers = json_array();
    for (size_t i = 0; i < group->count; i++)
        json_array_append_new(runs, be_json_text(group->runs[i]->name.text));
    for (size_t i = 0; i < group->outlier_count; i++)
        json_array_append_new(outliers, contrast_to_json(&group->outliers[i]));
    return json_pack("{so sI so so}", "hardware", be_json_text(group->hardware.text), "unjudged",
                     (json_int_t)group->unjudged, "runs", runs, "outliers", outliers);
}

json_t *be_comparison_to_json(const be_comparison *all) {
    json_t *runs = json_array(), *contrasts = json_array(), *groups = json_array();
    for (const be_digest *run = all->runs; run < all->runs + all->run_count; run++)
        json_array_append_new(
            runs, json_pack("{so so? sb sO?}", "name", be_json_text(run->name.text), "copy_of",
                            all->standings[run - all->runs].copy_of
                                ? be_json_text(all->standings[run - all->runs].copy_of->name.text)
                                : NULL,
                            "complete", run->complete, "machine",
                            json_object_get(run->header, "machine")));
    for (size_t i = 1; i < all->side_count; i++)
        json_array_append_new(contrasts, contrast_to_json(&all->contrasts[i - 1]));
    for (size_t i = 0; i < all->group_count; i++)
        json_array_append_new(groups, group_to_json(&all->groups[i]));
    return json_pack("{so so so so}", "runs", runs, "differences",
                     be_side_differences(all->sides, all->side_count), "comparisons", contrasts,
                     "groups", groups);
}
