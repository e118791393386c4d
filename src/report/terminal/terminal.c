#include "report/terminal/terminal.h"

#include "base/visible.h"

enum { MOST_OMISSIONS = 3, LINE_WIDTH = 110 };

static void print_line(FILE *out, const char *topic, const char *text) {
    be_put_visible(out, topic);
    fputs(*topic ? ": " : "", out);
    be_put_visible(out, text);
    fputc('\n', out);
}

void be_print_lines(FILE *out, const char *topic, const json_t *lines) {
    const json_t *line;
    BE_JSON_EACH(line, lines) {
        print_line(out, topic, json_string_value(line));
    }
}

static bool is_among(const json_t *sentence, const json_t *list) {
    const json_t *other;
    BE_JSON_EACH(other, list) {
        if (json_equal(sentence, other))
            return true;
    }
    return false;
}

/* How many of the section's tables the summary has. */
static size_t brief_tables(const be_section *section, bool alone) {
    return alone && !section->table_is_answer ? 2 : be_answer_tables(section);
}

void be_print_summary(FILE *out, const be_report *report, bool one_study, bool with_remarks) {
    const size_t count = report->results->count;
    const bool alone = count == 1 && (one_study || report->answered);
    for (size_t i = 0; i < count; i++)
        be_print_tables(out, &report->sections[i], brief_tables(&report->sections[i], alone));
    for (const be_section *section = report->sections; section < report->sections + count;
         section++) {
        const char *topic = count > 1 ? section->study->name : "";
        const json_t *line;
        BE_JSON_EACH(line, section->headlines) {
            if (!brief_tables(section, alone) || !is_among(line, section->restated))
                print_line(out, topic, json_string_value(line));
        }
        if (with_remarks)
            be_print_lines(out, topic, section->remarks);
    }
    if (json_array_size(report->notes) + json_array_size(report->omissions) +
        json_array_size(report->warnings))
        fputc('\n', out);
    be_print_lines(out, "", report->notes);
    be_print_lines(out, "", report->omissions);
    be_print_lines(out, "Warning", report->warnings);
}

void be_print_answers(FILE *out, const be_report *report) {
    fputs(BE_ANSWERS_TITLE "\n", out);
    be_print_rows(out, report->brief_answers, "  ");
    fputc('\n', out);
    be_print_lines(out, "", report->brief_notes);
    const json_t *omission;
    size_t shown = 0, hidden = 0;
    BE_JSON_EACH(omission, report->omissions) {
        if (shown < MOST_OMISSIONS && json_string_length(omission) <= 2 * (size_t)LINE_WIDTH)
            shown++, print_line(out, "", json_string_value(omission));
        else
            hidden++;
    }
    be_print_lines(out, "Warning", report->warnings);
    fprintf(out,
            "The other experiments' findings%s are in the report; 'breakeven report DIR --all' "
            "prints them.\n",
            hidden ? ", and what else was skipped," : "");
}

void be_print_tables(FILE *out, const be_section *section, size_t most) {
    for (size_t i = 0; i < most && i < json_array_size(section->tables); i++) {
        const json_t *table = json_array_get(section->tables, i);
        print_line(out, "", be_json_string_at(table, "title"));
        be_print_rows(out, json_object_get(table, "rows"), "  ");
        fputc('\n', out);
    }
}
