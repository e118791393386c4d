#include "report/sections/audit_tried.h"

#include "report/sections/program_figures.h"
#include "stats/changes.h"

static be_text ratio_text(be_interval ratio) {
    return be_textf("%s× (%s–%s)", be_format_number(ratio.median).text,
                    be_format_number(ratio.low).text, be_format_number(ratio.high).text);
}

/* Returns whether any was disturbed. */
static bool tabulate(be_section *section, json_t *tried, int best) {
    const be_study *study = section->study;
    json_t *rows = NULL;
    bool disturbed = false;
    for (int number = 1; (size_t)number < be_space_count(be_program_space(study)); number++) {
        const be_duel duel = be_change_duel(study, number);
        if (!duel.challenger)
            continue;
        rows = rows ? rows
                    : be_table(section, "What was tried without a rebuild",
                               "change\ttime\tagainst the command as it is\truns");
        be_row(rows, "%s\t%s\t%s\t%zu%s", duel.challenger->label,
               be_format_ns(duel.challenger->time.median).text, ratio_text(duel.ratio).text,
               duel.challenger->samples.count, number == best ? "  ← use this" : "");
        json_array_append_new(tried, json_pack("{so so so so}", "change",
                                               be_json_text(duel.challenger->label), "ratio",
                                               be_json_number(duel.ratio.median), "low",
                                               be_json_number(duel.ratio.low), "high",
                                               be_json_number(duel.ratio.high)));
        disturbed |= duel.disturbed;
    }
    section->table_is_answer |= rows != NULL;
    section->more_answers = rows ? json_array_size(section->tables) - 1 : 0;
    return disturbed;
}

void be_present_tried(be_section *section) {
    const be_study *study = section->study;
    const char *line = be_json_string_at(study->facts, "best_command");
    const int best = be_best_change(study);
    if (!*line && !be_race_find(study, BE_SEARCH_RACE, 0))
        return;
    json_t *tried = json_array();
    const bool disturbed = tabulate(section, tried, *line ? best : 0);
    json_object_update_new(section->findings,
                           json_pack("{so ss?}", "tried", tried, "command", *line ? line : NULL));
    if (*line && best) {
        const be_duel duel = be_change_duel(study, best);
        be_headline(section, "with %s it was measured to take %s instead of %s: %s the time",
                    duel.challenger->label, be_format_ns(duel.challenger->time.median).text,
                    be_format_ns(duel.baseline->time.median).text, ratio_text(duel.ratio).text);
        if (!section->rough) /* the line was chosen without this change */
            be_give_command(section, line);
    } else if (*line) {
        section->withheld = disturbed;
        be_headline(section, "%s",
                    be_race_find(study, BE_SEARCH_RACE, 0)
                        ? "no change that needs no rebuild was clearly faster"
                        : "the findings point to nothing that can be tried without a rebuild");
    }
}
