#include "report/html/page.h"

#include "report/assets.h"

#include <ctype.h>
#include <stdlib.h>

/* A table of so few rows becomes a list of cards on a phone. */
enum { MOST_CARDS = 24 };

static void escape(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'", text[i]))
            fprintf(out, "&#%d;", text[i]);
        else
            fputc(text[i], out);
    }
}

void be_page_text(FILE *out, const char *open, const char *text, const char *close) {
    fputs(open, out);
    escape(out, text, strlen(text));
    fputs(close, out);
}

/* Names such as rand(), cudaMalloc and the executors' keep their spelling. */
static bool starts_with_plain_word(const char *text) {
    const size_t letters = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    return letters && text[letters] == ' ' &&
           !be_executor_find(be_textf("%.*s", (int)letters, text).text);
}

void be_page_sentences(FILE *out, const char *open, const json_t *list, const char *close) {
    const json_t *entry;
    BE_JSON_EACH(entry, list) {
        const char *text = json_string_value(entry);
        const size_t length = strlen(text);
        fputs(open, out);
        const size_t raised = starts_with_plain_word(text);
        if (raised)
            fputc(toupper((unsigned char)*text), out);
        escape(out, text + raised, length - raised);
        fprintf(out, "%s%s\n", length && text[length - 1] == '.' ? "" : ".", close);
    }
}

void be_page_table(FILE *out, const char *title, const json_t *rows, bool headed) {
    const bool cards = headed && json_array_size(rows) <= MOST_CARDS;
    be_page_text(out, "<div class=scroll tabindex=0 role=region aria-label=\"", title,
                 cards ? "\"><table class=cards>\n" : "\"><table>\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *rest = json_string_value(json_array_get(rows, i)),
                   *heading = json_string_value(json_array_get(rows, 0));
        fputs("<tr>", out);
        bool first = true;
        do {
            const size_t length = strcspn(rest, "\t"), heading_length = strcspn(heading, "\t");
            fputs(headed && i == 0 ? "<th scope=col" : first ? "<th scope=row" : "<td", out);
            if (cards && i && !first) {
                fputs(" data-name=\"", out);
                escape(out, heading, heading_length);
                fputc('"', out);
            }
            fputs(length ? ">" : ">–", out);
            escape(out, rest, length);
            rest += length, heading += heading_length + (heading[heading_length] != '\0');
            first = false;
        } while (*rest++);
        fputc('\n', out);
    }
    fputs("</table></div>\n", out);
}

/* As plots/dots.gp lays its rows out. */
static void link_rows(FILE *out, const json_t *links) {
    const double top = 90, row = 26, height = top + row * (double)json_array_size(links) + 60;
    const json_t *link;
    BE_JSON_EACH(link, links) {
        fprintf(
            out,
            "<a href=#%s aria-label='The plot for row %zu' style='top:%.2f%%;height:%.2f%%'></a>",
            json_string_value(link), link_at + 1, 100 * (top + row * (double)link_at) / height,
            100 * row / height);
    }
}

/* As an image and not inline: a picture can run no script, and its ids meet no others. It is told
 * its width, so that it shrinks only as far as its text can be read. */
void be_page_figure(FILE *out, const char *folder, const json_t *plot, const json_t *links) {
    FILE *svg = fopen(be_pathf("%s/%s", folder, be_json_string_at(plot, "file")).text, "re");
    if (!svg)
        return;
    char start[512] = "";
    const char *width =
        fread(start, 1, sizeof start - 1, svg) ? strstr(start, "viewBox=\"0 0 ") : NULL;
    rewind(svg);
    fprintf(out, "<figure class=scroll tabindex=0><div style=--width:%ld>",
            width ? strtol(width + 13, NULL, 10) : 1000);
    be_page_text(out, "<img alt=\"", be_json_string_at(plot, "title"),
                 "\" src=\"data:image/svg+xml,");
    for (int byte; (byte = fgetc(svg)) != EOF;) {
        if (isalnum(byte) || (byte && strchr(" ,.-:;=/'()<>", byte)))
            fputc(byte, out);
        else if (byte == '\t' || byte == '\n')
            fputc(' ', out);
        else
            fprintf(out, "%%%02X", byte);
    }
    fputs("\">", out);
    link_rows(out, links);
    fputs("</div></figure>\n", out);
    fclose(svg);
}

/* A link to the first fresh plot makes the browser unfold it. */
static void write_more_plots(FILE *out, const be_section *section, size_t index) {
    const size_t count = json_array_size(section->plots);
    if (count < 2)
        return;
    fprintf(out, "<details><summary>More plots (%zu)</summary>\n", count - 1);
    for (size_t i = 1; i < count; i++) {
        const json_t *plot = json_array_get(section->plots, i);
        if (json_object_get(plot, "fresh") &&
            !json_object_get(json_array_get(section->plots, i - 1), "fresh"))
            fprintf(out, "<h3 id=s%zu-fresh>On fresh data</h3>\n", index);
        be_page_figure(out, section->canvas->folder, plot, NULL);
    }
    fputs("</details>\n", out);
}

void be_page_section(FILE *out, const be_section *section, size_t index) {
    const json_t *entry;
    fprintf(out, "<section id=s%zu>\n", index);
    be_page_text(out, "<h2>", section->study->name, "</h2>\n");
    be_page_text(out, "<p class=question>", section->question.text, "</p>\n");
    const bool folds =
        json_array_size(section->digest) > 0 && json_array_size(section->headlines) > 2;
    fputs("<ul class=findings>\n", out);
    be_page_sentences(out, "<li>", folds ? section->digest : section->headlines, "");
    fputs("</ul>\n", out);
    if (json_array_size(section->plots))
        be_page_figure(out, section->canvas->folder, json_array_get(section->plots, 0), NULL);
    if (folds || json_array_size(section->remarks)) {
        fputs("<details><summary>More findings</summary><ul class=findings>\n", out);
        be_page_sentences(out, "<li>", folds ? section->headlines : NULL, "");
        be_page_sentences(out, "<li>", section->remarks, "");
        fputs("</ul></details>\n", out);
    }
    write_more_plots(out, section, index);
    BE_JSON_EACH(entry, section->study->notes) {
        const bool failed = strcmp(be_json_string_at(entry, "type"), "failed") == 0;
        be_page_text(out, failed ? "<p class=warning>Failed: " : "<p class=note>Skipped ",
                     be_json_string_at(entry, "what"), ": ");
        be_page_text(out, "", be_json_string_at(entry, "why"), "</p>\n");
    }
    BE_JSON_EACH(entry, section->tables) {
        const char *title = be_json_string_at(entry, "title");
        be_page_text(out, "<details><summary>", title, "</summary>\n");
        be_page_table(out, title, json_object_get(entry, "rows"), true);
        fputs("</details>\n", out);
    }
    be_page_text(out, "<p class=note>To repeat it: <code>", section->study->command,
                 "</code></p>\n</section>\n");
}

be_status be_page_open(be_draft *page, const char *folder, const char *heading, be_error *error) {
    BE_TRY(be_draft_open(page, be_pathf("%s/" BE_REPORT_FILE, folder).text, error));
    fprintf(page->stream,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<title>breakeven report</title>\n<link rel=icon href=\"data:,\">\n"
            "<style>\n%s</style>\n<main>\n",
            be_report_css);
    be_page_text(page->stream, "<h1>", heading, "</h1>\n");
    return BE_OK;
}

be_status be_page_close(be_draft *page, be_error *error) {
    fputs("</main>\n</html>\n", page->stream);
    return be_draft_publish(page, error);
}
