#include "report/sections/comparison.h"

#include "report/sections/comparison_names.h"
#include "report/sections/comparison_roster.h"

static be_text value_text(const be_figure *figure) {
    const be_interval value = figure->value;
    if (!figure->break_even)
        return be_format_figure(figure->sense, be_value_of(figure->sense, value.median));
    return be_textf("%s%s",
                    !isfinite(value.high) ? "not up to "
                    : value.low == 0      ? "by "
                                          : "",
                    be_format_count(value.median).text);
}

static be_text ratio_text(const be_change *change) {
    if (!be_has_ratio(change))
        return (be_text){"–"};
    const be_interval ratio = change->ratio;
    const be_text low = be_format_number(ratio.low), high = be_format_number(ratio.high);
    if (!isfinite(ratio.high))
        return ratio.low > 0 ? be_textf("at least %s×", low.text) : be_textf("unknown");
    return ratio.low > 0
               ? be_textf("%s× (%s–%s)", be_format_number(ratio.median).text, low.text, high.text)
               : be_textf("at most %s×", high.text);
}

static const char *outcome(const be_change *change) {
    if (change->excuse < BE_REFERENCES)
        return "the machine moved";
    if (!change->moved)
        return change->judged ? "within drift" : "disturbed";
    const bool grown = change->ratio.low > 1;
    if (change->before->sense != BE_TIME)
        return grown ? "worse" : "better";
    return change->before->break_even ? (grown ? "later" : "earlier")
                                      : (grown ? "slower" : "faster");
}

static void tabulate_changes(const be_contrast *contrast, bool moved_only, be_section *section) {
    if (moved_only ? contrast->moved == 0 : contrast->count == 0)
        return;
    json_t *rows = be_table(section,
                            be_pathf("%s, from %s to %s", moved_only ? "What moved" : "Every row",
                                     contrast->before->name.text, contrast->after->name.text)
                                .text,
                            "what\tbefore\tafter\tratio (interval)\toutcome");
    for (const be_change *change = contrast->changes; change < contrast->changes + contrast->count;
         change++)
        if (change->moved || !moved_only)
            be_row(rows, "%s\t%s\t%s\t%s\t%s", be_change_name(change).text,
                   value_text(change->before).text, value_text(change->after).text,
                   ratio_text(change).text, outcome(change));
}

static void tabulate_costs(const be_contrast *contrast, be_section *section) {
    const be_digest *before = contrast->before, *after = contrast->after;
    if (!before->audit || !after->audit)
        return;
    json_t *changes = be_cost_changes(contrast), *change,
           *rows = be_table(
               section,
               be_pathf("The estimated costs, from %s to %s", before->name.text, after->name.text)
                   .text,
               "cost\tbefore\tafter");
    BE_JSON_EACH(change, changes) {
        be_row(rows, "%s\t%s\t%s", be_json_string_at(change, "kind"),
               be_format_ns(be_json_number_at(change, "before_ns")).text,
               be_format_ns(be_json_number_at(change, "after_ns")).text);
    }
    be_row(rows, "the whole run\t%s\t%s",
           be_format_ns(be_json_number_at(before->audit, "wall_ns")).text,
           be_format_ns(be_json_number_at(after->audit, "wall_ns")).text);
    json_decref(changes);
}

void be_tabulate_differences(const be_comparison *all, be_section *section) {
    const size_t count = BE_MIN(all->side_count, BE_MAX_SIDES);
    json_t *differences = be_side_differences(all->sides, count), *difference, *value;
    be_path row = {""};
    for (size_t i = 0; i < count; i++)
        row = be_pathf("%s\t%s", row.text, all->sides[i]->name.text);
    json_t *rows = json_array_size(differences)
                       ? be_table(section, "What differs between them", row.text)
                       : NULL;
    BE_JSON_EACH(difference, differences) {
        row = be_pathf("%s", be_json_string_at(difference, "what"));
        BE_JSON_EACH(value, json_object_get(difference, "values")) {
            row = be_pathf("%s\t%s", row.text, json_string_value(value));
        }
        be_row(rows, "%s", row.text);
    }
    if (!rows && count > 1)
        be_headline(section,
                    "the machines and options are the same, as far as results record them");
    json_decref(differences);
}

static be_text summary(const be_contrast *contrast) {
    if (contrast->judged == 0)
        return be_textf("%s", contrast->count
                                  ? "every row was disturbed; --allow-noise judges them anyway"
                                  : "they have no measurement in common");
    const be_change *most = NULL;
    for (const be_change *change = contrast->changes; change < contrast->changes + contrast->count;
         change++)
        if (change->moved && (!most || most->before->break_even ||
                              (!change->before->break_even &&
                               fabs(log(change->ratio.median)) > fabs(log(most->ratio.median)))))
            most = change;
    be_text text = be_textf("%zu of %zu rows moved", contrast->moved, contrast->judged);
    if (contrast->judged < contrast->count)
        text =
            be_textf("%s (%zu more were disturbed)", text.text, contrast->count - contrast->judged);
    if (contrast->lost_curves)
        text = be_textf("%s (and %zu of %zu curves are missing)", text.text, contrast->lost_curves,
                        contrast->curves);
    return most ? be_textf("%s, most of all %s: %s", text.text, be_change_name(most).text,
                           ratio_text(most).text)
                : text;
}

static void tell_of_the_machine(const be_contrast *contrast, be_section *section) {
    const be_change *first = NULL;
    size_t count = 0;
    for (const be_change *change = contrast->changes; change < contrast->changes + contrast->count;
         change++)
        if (change->excuse < BE_REFERENCES && count++ == 0)
            first = change;
    if (first)
        be_headline(section,
                    "in %zu more it is the machine that moved: %s took %s× as long, in code that "
                    "is the same in every run",
                    count, be_reference_names[first->excuse],
                    be_format_number(first->excuse_ratio).text);
}

static be_text own_traits(const be_group *group, const be_digest *run) {
    const be_digest *usual =
        group->typical != run ? group->typical : group->runs[group->runs[0] == run];
    json_t *differences = be_side_differences((const be_digest *[]){run, usual}, 2), *difference;
    be_text text = {""};
    BE_JSON_EACH(difference, differences) {
        const char *what = be_json_string_at(difference, "what");
        if (strcmp(what, "host") != 0)
            text = be_textf(
                "%s%s%s is %s", text.text,
                *text.text ? ", " : be_textf("; unlike %s, its ", usual->name.text).text, what,
                json_string_value(json_array_get(json_object_get(difference, "values"), 0)));
    }
    json_decref(differences);
    return text;
}

static void present_group(const be_group *group, be_section *section) {
    be_headline(section, "%zu run%s on %s%s", group->count, group->count == 1 ? "" : "s",
                group->hardware.text,
                group->count < BE_LEAST_GROUP ? ""
                : group->outlier_count        ? be_textf(": %zu outlier%s", group->outlier_count,
                                                  group->outlier_count == 1 ? "" : "s")
                                             .text
                                       : ": no outlier");
    if (group->count >= BE_LEAST_GROUP && group->median.count)
        be_headline(section,
                    "among them a typical time scatters by a factor of %.2f, and an outlier must "
                    "stand out from that",
                    exp(group->median.scatter));
    if (group->unjudged)
        be_headline(
            section,
            "%zu of them could not be judged, having no undisturbed row in common with the rest",
            group->unjudged);
    for (const be_contrast *odd = group->outliers; odd < group->outliers + group->outlier_count;
         odd++)
        be_headline(section, "outlier %s: %s%s", odd->after->name.text, summary(odd).text,
                    own_traits(group, odd->after).text);
}

size_t be_present_comparison(const be_comparison *all, be_section *section) {
    const be_contrast *const end = all->contrasts + BE_MAX(1, be_sides_shown(all)) - 1;
    if (all->by_groups)
        be_tabulate_roster(all, section);
    if (be_sides_shown(all))
        be_tabulate_differences(all, section);
    else
        be_headline(section, "%zu runs on %zu kinds of hardware", all->run_count, all->group_count);
    for (const be_contrast *contrast = all->contrasts; contrast < end; contrast++) {
        be_headline(section, "from %s to %s: %s", contrast->before->name.text,
                    contrast->after->name.text, summary(contrast).text);
        tell_of_the_machine(contrast, section);
        tabulate_changes(contrast, true, section);
        tabulate_costs(contrast, section);
    }
    for (size_t i = 0; all->run_count >= BE_LEAST_GROUP && i < all->group_count; i++)
        if (be_sides_shown(all) || all->groups[i].outlier_count)
            present_group(&all->groups[i], section);
    for (size_t i = 0; i < all->run_count; i++) {
        if (!all->runs[i].complete)
            be_headline(section, "%s is incomplete", all->runs[i].name.text);
        if (all->standings[i].copy_of)
            be_headline(section, "%s holds a copy of a run in %s: the times are the very same",
                        all->runs[i].name.text, all->standings[i].copy_of->name.text);
    }
    const size_t brief = json_array_size(section->tables);
    for (const be_contrast *contrast = all->contrasts; contrast < end; contrast++)
        tabulate_changes(contrast, false, section);
    for (const be_group *group = all->groups; group < all->groups + all->group_count; group++)
        for (size_t i = 0; i < group->outlier_count; i++)
            tabulate_changes(&group->outliers[i], true, section);
    if (*all->runs->metric.text)
        be_headline(section, "the figures are those of %s, and a ratio above 1 is worse",
                    all->runs->metric.text);
    be_remark(section, "the intervals allow for drift between runs, and hold for all rows together "
                       "95%% of the time");
    return brief;
}
