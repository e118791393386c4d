/* The pieces of a self-contained HTML page. All text that passes through here is escaped. */
#ifndef BE_REPORT_HTML_PAGE_H
#define BE_REPORT_HTML_PAGE_H

#include "base/file.h"
#include "report/section.h"

#define BE_REPORT_FILE "report.html"

/* Starts the folder's page, up to and including its heading. */
be_status be_page_open(be_draft *page, const char *folder, const char *heading, be_error *error);
be_status be_page_close(be_draft *page, be_error *error);

/* Text between two pieces of markup. */
void be_page_text(FILE *out, const char *open, const char *text, const char *close);

/* The same for each entry of a list, with a full stop. A command gets its box. */
void be_page_list(FILE *out, const char *open, const json_t *list, const char *close,
                  bool capitals);

static inline void be_page_sentences(FILE *out, const char *open, const json_t *list,
                                     const char *close) {
    be_page_list(out, open, list, close, true);
}

/* Rows of cells joined by tabs. */
void be_page_table(FILE *out, const char *title, const json_t *rows, bool headed);

/* A line for a shell, in a box with a button that copies it. */
void be_page_command(FILE *out, const char *line);

#endif
