#include "report/html.h"

#include "base/file.h"
#include "report/assets.h"
#include "report/machine.h"

#include <ctype.h>

static void escape(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            fprintf(out, "&#%d;", text[i]);
        else
            fputc(text[i], out);
    }
}

static void element(FILE *out, const char *open, const char *text, const char *close) {
    fputs(open, out);
    escape(out, text, strlen(text));
    fputs(close, out);
}

static void sentences(FILE *out, const char *open, const json_t *list, const char *close) {
    const json_t *entry;
    BE_JSON_EACH(entry, list) {
        const char *text = json_string_value(entry);
        const size_t length = strlen(text);
        fputs(open, out);
        escape(out, text, length);
        fprintf(out, "%s%s\n", length && text[length - 1] == '.' ? "" : ".", close);
    }
}

static void table(FILE *out, const char *title, const json_t *rows, bool headed) {
    element(out, "<div class=scroll tabindex=0 role=region aria-label=\"", title, "\"><table>\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *rest = json_string_value(json_array_get(rows, i));
        fputs("<tr>", out);
        bool first = true;
        do {
            const size_t length = strcspn(rest, "\t");
            fputs(headed && i == 0 ? "<th scope=col>" : first ? "<th scope=row>" : "<td>", out);
            escape(out, rest, length);
            rest += length;
            first = false;
        } while (*rest++);
        fputc('\n', out);
    }
    fputs("</table></div>\n", out);
}

/* As an image and not inline: a picture can run no script, and its ids meet no others. */
static void picture(FILE *out, const char *folder, const json_t *plot) {
    FILE *svg = fopen(be_pathf("%s/%s", folder, be_json_string_at(plot, "file")).text, "re");
    if (!svg)
        return;
    element(out, "<figure tabindex=0><img alt=\"", be_json_string_at(plot, "title"),
            "\" src=\"data:image/svg+xml,");
    for (int byte; (byte = fgetc(svg)) != EOF;) {
        if (isalnum(byte) || (byte && strchr(" ,.-:;=/'()<>", byte)))
            fputc(byte, out);
        else if (byte == '\t' || byte == '\n')
            fputc(' ', out);
        else
            fprintf(out, "%%%02X", byte);
    }
    fputs("\"></figure>\n", out);
    fclose(svg);
}

static void write_section(FILE *out, const be_report *report, size_t index) {
    const be_section *section = &report->sections[index];
    const json_t *entry;
    fprintf(out, "<section id=s%zu>\n", index);
    element(out, "<h2>", section->study->name, "</h2>\n");
    element(out, "<p class=question>", section->question.text, "</p>\n");
    BE_JSON_EACH(entry, section->plots) {
        picture(out, report->canvas.folder, entry);
    }
    fputs("<ul class=findings>\n", out);
    sentences(out, "<li>", section->headlines, "");
    sentences(out, "<li>", section->remarks, "");
    fputs("</ul>\n", out);
    BE_JSON_EACH(entry, section->study->notes) {
        const bool failed = strcmp(be_json_string_at(entry, "type"), "failed") == 0;
        element(out, failed ? "<p class=warning>Failed: " : "<p class=note>Skipped ",
                be_json_string_at(entry, "what"), ": ");
        element(out, "", be_json_string_at(entry, "why"), "</p>\n");
    }
    BE_JSON_EACH(entry, section->tables) {
        const char *title = be_json_string_at(entry, "title");
        element(out, "<details><summary>", title, "</summary>\n");
        table(out, title, json_object_get(entry, "rows"), true);
        fputs("</details>\n", out);
    }
    element(out, "<p class=note>To repeat it: <code>", section->study->command,
            "</code></p>\n</section>\n");
}

static void write_answers(FILE *out, const be_report *report) {
    sentences(out, "<p class=warning>Failed: ", report->failures, "</p>");
    sentences(out, "<p class=warning>", report->warnings, "</p>");
    if (report->canvas.status != BE_OK)
        element(out, "<p class=warning>Plots are missing: ", report->canvas.error.message,
                ".</p>\n");
    fputs("<h2>Answers</h2>\n<dl>\n", out);
    for (size_t i = 0; i < report->results->count; i++) {
        const be_section *section = &report->sections[i];
        if (json_array_size(section->headlines) == 0)
            continue;
        fprintf(out, "<dt><a href=#s%zu>", i);
        element(out, "", section->study->name, "</a>\n<dd><ul class=findings>\n");
        sentences(out, "<li>", section->headlines, "");
        fputs("</ul>\n", out);
    }
    fputs("</dl>\n", out);
    sentences(out, "<p class=note>", report->omissions, "</p>");
}

be_status be_write_html(const be_report *report, be_error *error) {
    be_draft page;
    BE_TRY(be_draft_open(&page, be_pathf("%s/" BE_REPORT_FILE, report->canvas.folder).text, error));
    FILE *out = page.stream;
    const json_t *header = report->results->header;
    fprintf(out,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<title>breakeven report</title>\n<link rel=icon href=\"data:,\">\n"
            "<style>\n%s</style>\n<main>\n<h1>When does parallel work pay?</h1>\n",
            be_report_css);
    element(out, "<p class=note>Measured on ", be_json_string_at(header, "started"), " by ");
    element(out, "<code>", be_json_string_at(header, "command"), "</code>.");
    fputs(" Times are medians; bands and brackets are 95% intervals.</p>\n", out);
    write_answers(out, report);
    fputs("<h2>Machine</h2>\n", out);
    json_t *rows = be_machine_rows(json_object_get(header, "machine"));
    table(out, "Machine", rows, false);
    json_decref(rows);
    for (size_t i = 0; i < report->results->count; i++)
        write_section(out, report, i);
    fputs("</main>\n</html>\n", out);
    return be_draft_publish(&page, error);
}
