#include "report/sections/tuning.h"

#include "report/plot/lines.h"
#include "report/pragma.h"
#include "stats/decide.h"

#include <stdlib.h>

static void plot(const be_tuning *tuning, be_section *section) {
    be_lines chart = {.x = {.label = tuning->items},
                      .y = {.label = "time for one call", .unit = BE_UNIT_NS}};
    bool shown[BE_MAX_CURVES] = {true};
    for (size_t range = 0; range < tuning->range_count; range++) {
        const be_curve *pick = &tuning->curves[tuning->picks[range]];
        const uint64_t from = BE_MAX(tuning->froms[range], be_tuning_smallest(tuning));
        shown[tuning->picks[range]] = true;
        be_lines_mark(&chart,
                      (be_mark){.label = be_textf("from %s: %s", be_format_count((double)from).text,
                                                  be_curve_label(pick).text),
                                .colour = be_colour_of(&pick->config),
                                .x = be_exactly((double)from),
                                .y = be_curve_cost(pick, from).ns});
    }
    for (size_t i = 0; i < tuning->count; i++) {
        const be_curve *curve = &tuning->curves[i];
        for (size_t at = 0; shown[i] && at < curve->count; at++)
            be_lines_add(&chart, be_curve_label(curve).text, be_colour_of(&curve->config),
                         (double)curve->sizes[at], be_exactly(curve->costs[at].ns));
    }
    be_lines_draw(&chart, section, "choices",
                  be_textf("%s: what to use from which size", section->study->name).text);
}

static be_text span_text(const be_tuning *tuning, size_t range) {
    if (tuning->range_count == 1)
        return be_textf("throughout");
    if (range + 1 == tuning->range_count)
        return be_textf("above");
    return be_textf("%s %s", range == 0 ? "below" : "to",
                    be_format_count((double)tuning->froms[range + 1]).text);
}

/* Each row shows the costs at its range's upper end. */
static void tabulate(const be_tuning *tuning, be_section *section) {
    json_t *rows = be_table(section,
                            be_textf("%s%s: the decision table, tuned %s", section->study->name,
                                     section->has_fresh ? "/warm" : "", be_tuning_span(tuning).text)
                                .text,
                            "from\tuse\tat\tone call\tCPU-seconds\tagainst serial");
    json_t *list = json_array();
    char words[2000] = "";
    for (size_t range = 0; range < tuning->range_count; range++) {
        const be_curve *pick = &tuning->curves[tuning->picks[range]];
        const uint64_t end =
            range + 1 < tuning->range_count ? tuning->froms[range + 1] : be_tuning_largest(tuning);
        const be_cost cost = be_curve_cost(pick, end);
        be_row(rows, "%s\t%s\t%s\t%s\t%s\t%s×", be_format_count((double)tuning->froms[range]).text,
               be_curve_label(pick).text, be_format_count((double)end).text,
               be_format_ns(cost.ns).text, be_format_ns(cost.cpu_ns).text,
               be_format_number(be_curve_cost(tuning->curves, end).ns / cost.ns).text);
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s: %s", range ? "; " : "",
                 span_text(tuning, range).text, be_curve_label(pick).text);
        json_array_append_new(list, be_curve_describe(pick));
        json_object_set_new(json_array_get(list, range), "from",
                            json_integer((json_int_t)tuning->froms[range]));
    }
    be_restate(section, "%s (tuned %s)", words, be_tuning_span(tuning).text);
    json_object_set_new(section->findings, "ranges", list);
    section->table_is_answer = section->recommends = true;
}

void be_present_tuning(be_section *section) {
    section->question = be_textf("What is best at each size?");
    be_tuning *tuning = malloc(2 * sizeof *tuning), *pragma = tuning + 1;
    be_error ignored; /* a study without a tuning has a note that says why */
    if (tuning && be_tuning_from_json(json_object_get(section->study->facts, "tuning"), tuning,
                                      &ignored) == BE_OK) {
        tabulate(tuning, section);
        plot(tuning, section);
        if (be_decide_pragma(tuning, pragma)) {
            be_headline(section, "for OpenMP: %s",
                        be_pragma_text(pragma, be_tuning_largest(pragma)).text);
            json_object_set_new(section->findings, be_executor_openmp.name,
                                be_pragma_to_json(pragma, be_tuning_largest(pragma)));
        }
    }
    free(tuning);
}
