/* Finding a figure in a line of a command's output, and reading it. */
#ifndef BE_SUBJECTS_COMMAND_METRIC_H
#define BE_SUBJECTS_COMMAND_METRIC_H

#include "base/text.h"

#include <regex.h>

typedef struct be_metric {
    regex_t pattern, unit;
} be_metric;

/* BE_INVALID if it is no POSIX extended expression. Otherwise close it. */
be_status be_metric_open(be_metric *metric, const char *pattern, be_error *error);
void be_metric_close(be_metric *metric);

typedef struct be_figure_span {
    size_t begin, end;
    bool labelled; /* the pattern matches text around it too */
} be_figure_span;

/* Finds the next figure from *from on, and moves that past it. A match that stops inside a number
 * is widened to all of it. The line is changed meanwhile, and left as it was. */
bool be_metric_find(const be_metric *metric, char *line, size_t *from, be_figure_span *figure);

/* The scale of the unit that this text starts with: "m" for " ms", "G" for "GB/s", or "". */
be_text be_metric_scale(const be_metric *metric, const char *text);

/* BE_FAILED if it is no number, or one that cannot be stored. */
be_status be_metric_read(const char *figure, double *value, be_error *error);

#endif
