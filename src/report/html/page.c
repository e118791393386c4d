#include "report/html/page.h"

#include "report/assets.h"

#include <ctype.h>

static void escape(FILE *out, const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if (strchr("<>&\"'\r", text[i]))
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

void be_page_command(FILE *out, const char *line) {
    be_page_text(out, "<div class=command><pre><code>", line,
                 "</code></pre><button hidden>Copy</button></div>\n");
}

void be_page_list(FILE *out, const char *open, const json_t *list, const char *close,
                  bool capitals) {
    const json_t *entry;
    BE_JSON_EACH(entry, list) {
        const char *text = json_string_value(entry);
        const size_t length = strlen(text);
        if (strncmp(text, BE_RUN_IT, strlen(BE_RUN_IT)) == 0) {
            be_page_command(out, text + strlen(BE_RUN_IT));
            continue;
        }
        fputs(open, out);
        const size_t raised = capitals && starts_with_plain_word(text);
        if (raised)
            fputc(toupper((unsigned char)*text), out);
        escape(out, text + raised, length - raised);
        fprintf(out, "%s%s\n", length && text[length - 1] == '.' ? "" : ".", close);
    }
}

/* On a phone, each row under a heading becomes a card. */
void be_page_table(FILE *out, const char *title, const json_t *rows, bool headed) {
    be_page_text(out, "<div class=scroll tabindex=0 role=region aria-label=\"", title,
                 headed ? "\"><table class=cards>\n" : "\"><table>\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *rest = json_string_value(json_array_get(rows, i)),
                   *heading = json_string_value(json_array_get(rows, 0));
        fputs("<tr>", out);
        bool first = true;
        do {
            const size_t length = strcspn(rest, "\t"), heading_length = strcspn(heading, "\t");
            fputs(headed && i == 0 ? "<th scope=col" : first ? "<th scope=row" : "<td", out);
            if (headed && i && !first) {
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

be_status be_page_open(be_draft *page, const char *folder, const char *heading, be_error *error) {
    BE_TRY(be_draft_open(page, be_pathf("%s/" BE_REPORT_FILE, folder).text, error));
    fprintf(page->stream,
            "<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
            "<meta name=viewport content=\"width=device-width, initial-scale=1\">\n"
            "<link rel=icon href=\"data:,\">\n<style>\n%s</style>\n",
            be_report_css);
    be_page_text(page->stream, "<title>", heading, "</title>\n");
    be_page_text(page->stream, "<main>\n<h1>", heading, "</h1>\n");
    return BE_OK;
}

be_status be_page_close(be_draft *page, be_error *error) {
    fprintf(page->stream, "</main>\n<script type=module>\n%s</script>\n</html>\n", be_copy_js);
    return be_draft_publish(page, error);
}
