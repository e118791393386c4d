#include "report/tuning.h"

#include "profile/tuning.h"
#include "report/lines.h"

#include <stdlib.h>

static const char *colour_of(const be_candidate *candidate) {
    const be_executor *executor = be_executor_find(candidate->choice.executor);
    return (executor ? executor : &be_executor_auto)->colour;
}

static void plot(const be_tuning *tuning, be_section *section) {
    be_lines chart = {.x = {.label = tuning->items},
                      .y = {.label = "time for one call", .unit = BE_UNIT_NS}};
    bool shown[BE_MAX_CANDIDATES] = {true};
    for (size_t range = 0; range < tuning->range_count; range++) {
        const be_candidate *pick = &tuning->candidates[tuning->picks[range]];
        const uint64_t from = BE_MAX(tuning->froms[range], be_tuning_smallest(tuning));
        shown[tuning->picks[range]] = true;
        be_lines_mark(&chart,
                      (be_mark){.label = be_textf("from %s: %s", be_format_count((double)from).text,
                                                  pick->label.text),
                                .colour = colour_of(pick),
                                .x = be_exactly((double)from),
                                .y = be_candidate_cost(pick, from).ns});
    }
    for (size_t i = 0; i < tuning->count; i++) {
        const be_candidate *candidate = &tuning->candidates[i];
        for (size_t at = 0; shown[i] && at < candidate->count; at++)
            be_lines_add(&chart, candidate->label.text, colour_of(candidate),
                         (double)candidate->sizes[at], be_exactly(candidate->costs[at].ns));
    }
    be_lines_draw(&chart, section, "choices",
                  be_textf("%s: what to use from which size", tuning->workload).text);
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
    json_t *rows = be_table(section, be_textf("%s: the decision table", tuning->workload).text,
                            "from\tuse\tat\tone call\tCPU-seconds\tagainst serial");
    json_t *list = json_array();
    char words[2000] = "";
    for (size_t range = 0; range < tuning->range_count; range++) {
        const be_candidate *pick = &tuning->candidates[tuning->picks[range]];
        const be_choice *choice = &pick->choice;
        const uint64_t end =
            range + 1 < tuning->range_count ? tuning->froms[range + 1] : be_tuning_largest(tuning);
        const be_cost cost = be_candidate_cost(pick, end);
        be_row(rows, "%s\t%s\t%s\t%s\t%s\t%s×", be_format_count((double)tuning->froms[range]).text,
               pick->label.text, be_format_count((double)end).text, be_format_ns(cost.ns).text,
               be_format_ns(cost.cpu_ns).text,
               be_format_number(be_candidate_cost(tuning->candidates, end).ns / cost.ns).text);
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s: %s", range ? "; " : "",
                 span_text(tuning, range).text, pick->label.text);
        json_array_append_new(
            list, json_pack("{sI ss ss si si sI}", "from", (json_int_t)tuning->froms[range],
                            "label", pick->label.text, "executor", choice->executor, "threads",
                            (int)choice->threads, "streams", (int)choice->streams, "chunk",
                            (json_int_t)choice->chunk));
    }
    be_headline(section, "%s (tuned %s)", words, be_tuning_span(tuning).text);
    json_object_set_new(section->findings, "ranges", list);
    section->table_is_answer = section->recommends = true;
}

void be_present_tuning(be_section *section) {
    section->question = be_textf("What is best at each size?");
    be_tuning *tuning = malloc(sizeof *tuning);
    be_error ignored; /* a study without a tuning has a note that says why */
    if (tuning && be_tuning_from_json(json_object_get(section->study->facts, "tuning"), tuning,
                                      &ignored) == BE_OK) {
        tabulate(tuning, section);
        plot(tuning, section);
    }
    free(tuning);
}
