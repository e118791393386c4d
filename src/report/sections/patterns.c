#include "report/sections/patterns.h"

/* The fresh pattern's go first. Where it has none, the others speak of both or of neither. */
static void join_sentences(json_t *list, const json_t *fresh) {
    const json_t *sentence;
    BE_JSON_EACH(sentence, list) {
        if (json_array_size(fresh))
            json_array_set_new(list, sentence_at,
                               json_sprintf("warm: %s", json_string_value(sentence)));
    }
    BE_JSON_EACH(sentence, fresh) {
        json_array_insert_new(list, sentence_at,
                              json_sprintf("fresh: %s", json_string_value(sentence)));
    }
}

/* Each of its tables goes before the like one of the warm pattern, if they are as many. */
static void interleave(json_t *list, const json_t *more) {
    const bool paired = json_array_size(list) == json_array_size(more);
    json_t *entry;
    BE_JSON_EACH(entry, more) {
        json_array_insert(list, paired ? 2 * entry_at : json_array_size(list), entry);
    }
}

void be_present_patterns(be_section *section, void (*present)(be_section *section)) {
    const be_study *study = section->study;
    const be_text name = be_textf("%.200s" BE_FRESH_SUFFIX, study->name);
    be_study facts = {.name = name.text,
                      .kind = study->kind,
                      .command = study->command,
                      .items = study->items,
                      .notes = study->notes,
                      .facts = json_object_get(study->facts, "fresh")};
    section->has_fresh = study->fresh || facts.facts;
    present(section);
    if (!section->has_fresh)
        return;
    be_section pattern;
    be_section_init(&pattern, facts.facts ? &facts : study->fresh, section->canvas);
    pattern.is_fresh = true;
    /* Plots join their list only once they are drawn, which is after this. */
    json_decref(pattern.plots);
    pattern.plots = json_incref(section->plots);
    present(&pattern);
    join_sentences(section->headlines, pattern.headlines);
    join_sentences(section->restated, pattern.restated);
    join_sentences(section->remarks, pattern.remarks);
    section->withheld |= pattern.withheld;
    if (section->table_is_answer)
        interleave(section->tables, pattern.tables);
    else
        json_array_extend(section->tables, pattern.tables);
    section->answers[1] = *pattern.answers;
    json_object_set(section->findings, "fresh", pattern.findings);
    be_section_free(&pattern);
}
