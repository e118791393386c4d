/* Reports as plain text. */
#ifndef BE_REPORT_TERMINAL_TERMINAL_H
#define BE_REPORT_TERMINAL_TERMINAL_H

#include "report/report.h"

/* Rows of cells joined by tabs, in aligned columns. */
void be_print_rows(FILE *out, const json_t *rows, const char *indent);

/* Each of a list of sentences, after "topic: " unless that is empty. */
void be_print_lines(FILE *out, const char *topic, const json_t *lines);

/* Each section's main tables, its other headlines and perhaps its remarks, then what was skipped
 * and any warning. */
void be_print_summary(FILE *out, const be_report *report, bool one_study, bool with_remarks);

/* A whole run on one screen: the table of answers, what was skipped and any warning. */
void be_print_answers(FILE *out, const be_report *report);

/* A section's first few tables. */
void be_print_tables(FILE *out, const be_section *section, size_t most);

#endif
