#include "report/terminal/terminal.h"

#include "base/visible.h"

enum { MOST_COLUMNS = 16, MOST_OMISSIONS = 3, LINE_WIDTH = 110 };

/* Takes the next cell off a row. */
static be_text next_cell(const char **row) {
    const size_t length = strcspn(*row, "\t");
    const be_text cell = be_visible(be_textf("%.*s", (int)length, *row).text);
    *row += length + ((*row)[length] == '\t');
    return cell;
}

void be_print_rows(FILE *out, const json_t *rows, const char *indent) {
    size_t widths[MOST_COLUMNS] = {0};
    const json_t *row;
    BE_JSON_EACH(row, rows) {
        const char *rest = json_string_value(row);
        for (size_t column = 0; *rest && column < MOST_COLUMNS; column++) {
            const size_t width = be_text_width(next_cell(&rest).text);
            widths[column] = BE_MAX(widths[column], width);
        }
    }
    BE_JSON_EACH(row, rows) {
        const char *rest = json_string_value(row);
        fputs(indent, out);
        for (size_t column = 0, owed = 0; *rest && column < MOST_COLUMNS; column++) {
            const be_text cell = next_cell(&rest);
            fprintf(out, "%*s%s", (int)owed, "", cell.text);
            owed = widths[column] - be_text_width(cell.text) + 2;
        }
        fputc('\n', out);
    }
}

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

void be_print_summary(FILE *out, const be_report *report, bool with_remarks) {
    for (size_t i = 0; i < report->results->count; i++) {
        const be_section *section = &report->sections[i];
        be_print_lines(out, section->study->name, section->headlines);
        if (with_remarks)
            be_print_lines(out, section->study->name, section->remarks);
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
