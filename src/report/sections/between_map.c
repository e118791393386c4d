#include "report/sections/between_map.h"

#include "report/plot/cells.h"
#include "report/plot/palette.h"
#include "report/rule_text.h"
#include "report/sections/between_sizes.h"
#include "report/sections/program_figures.h"
#include "stats/choice.h"
#include "stats/switches.h"

#include <stdlib.h>

static be_cell cell_at(const be_study *row, const be_slice *slice, uint64_t size) {
    be_cell cell = {
        .x = (double)size, .y = (double)slice->fixed, .colour = BE_PALE, .title = {"–"}};
    const be_measurement *best = NULL;
    BE_EACH_MEASUREMENT(m, row) {
        if (m->size == size && m->stage != BE_STAGE_CONFIRM)
            best = be_fastest_beside(row, m, false);
    }
    const be_measurement *next = best ? be_fastest_beside(row, best, true) : NULL;
    if (!best)
        return cell;
    const bool close = next && next->level_ns < BE_HARDLY_MATTERS * best->level_ns;
    cell.title = be_textf("%.40s", best->label);
    cell.colour = close ? BE_PALE : be_nth_colour(best->number);
    cell.detail = next ? be_ratio_text(best->samples.sense, next->level_ns, best->level_ns)
                       : (be_text){"alone"};
    return cell;
}

/* The rows are the slices along the second size. */
static void draw_map(be_section *section, be_cells *map) {
    const be_study *study = section->study;
    json_t *rows = NULL, *list = json_array();
    *map = (be_cells){.x_label = be_size_name(study, 1), .y_label = be_size_name(study, 0)};
    static const char title[] = "The best alternative, and its lead over the next";
    be_slice slice;
    for (size_t i = 0; be_study_slice(study, i, &slice) && slice.axis && !slice.is_new; i++) {
        const be_study own = be_study_group(study, slice.group);
        be_path heading = {""},
                row = be_pathf("%s=%s", map->y_label, be_format_count((double)slice.fixed).text);
        for (const uint64_t *size = slice.sizes.values;
             size < slice.sizes.values + slice.sizes.count; size++) {
            const be_cell cell = cell_at(&own, &slice, *size);
            be_cells_add(map, cell);
            heading = be_pathf("%s\t%s=%s", heading.text, map->x_label,
                               be_format_count((double)*size).text);
            row = be_pathf("%s\t%s %s", row.text, cell.title.text, cell.detail.text);
            json_array_append_new(
                list,
                json_pack("{s[II] so?}", "sizes", (json_int_t)slice.fixed, (json_int_t)*size,
                          "alternative", *cell.detail.text ? be_json_text(cell.title.text) : NULL));
        }
        rows = rows ? rows : be_table(section, title, heading.text);
        be_row(rows, "%s", row.text);
    }
    json_object_set_new(section->findings, "map", list);
    be_cells_draw(map, section, "map", title);
}

static void add_break_evens(be_section *section) {
    be_slice slice;
    be_switches switches;
    for (size_t i = 0; be_study_slice(section->study, i, &slice); i++) {
        const be_study own = be_study_group(section->study, slice.group);
        be_switches_find(&own, &switches);
        for (size_t k = 1; k < switches.count; k++)
            if (switches.at[k].crossing.high)
                be_add_break_even(section, &switches.at[k].crossing);
    }
}

void be_present_map(be_section *section, bool advises) {
    const be_study *study = section->study;
    be_cells *map = malloc(sizeof *map);
    if (map)
        draw_map(section, map);
    free(map);
    be_advised_rule advised;
    json_object_set_new(section->findings, "rule", json_null());
    if (!advises || be_rule_of(study, &advised, &(be_error){""}) != BE_OK)
        return;
    add_break_evens(section);
    const be_path text = be_rule_text(study, &advised.rule);
    const be_rule_regret *regret = &advised.on_new_points;
    be_headline(section, "use %s", text.text);
    if (regret->count)
        be_headline(section,
                    "at %zu new points, that rule is %.3f× as bad as the best choice on average, "
                    "and %.2f× at worst%s",
                    regret->count, regret->mean, regret->worst,
                    regret->worst > 1 ? be_textf(" (%s=%llu, %s=%llu)", be_size_name(study, 0),
                                                 (unsigned long long)regret->worst_at.at[0],
                                                 be_size_name(study, 1),
                                                 (unsigned long long)regret->worst_at.at[1])
                                            .text
                                      : "");
    else
        be_headline(section, "that rule has not been tried on new points");
    json_object_set_new(section->findings, "rule",
                        json_pack("{so sI so?}", "text", be_json_text(text.text), "new_points",
                                  (json_int_t)regret->count, "regret",
                                  regret->count ? json_pack("{sf sf}", "geometric_mean",
                                                            regret->mean, "worst", regret->worst)
                                                : NULL));
}
