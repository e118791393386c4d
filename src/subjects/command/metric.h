/* Finding a figure in a command's output, line by line. The last match counts. */
#ifndef BE_SUBJECTS_COMMAND_METRIC_H
#define BE_SUBJECTS_COMMAND_METRIC_H

#include "harness/process/pipes.h"

#include <regex.h>

enum { BE_LONGEST_LINE = 1 << 14 }; /* of a longer one, only the end is looked at */

typedef struct be_metric {
    regex_t pattern;
    bool matched[BE_PIPES];
    be_text found[BE_PIPES];
    size_t lengths[BE_PIPES];
    char lines[BE_PIPES][BE_LONGEST_LINE];
} be_metric;

/* BE_INVALID if it is no POSIX extended expression. Otherwise close it. */
be_status be_metric_open(be_metric *metric, const char *pattern, be_error *error);
void be_metric_close(be_metric *metric);

/* For be_pipes. */
void be_metric_hear(void *listener, int pipe, const char *bytes, size_t count);

/* Ends a run's output, and is ready for the next. One on stdout goes before one on stderr.
 * BE_INVALID if nothing has matched. */
be_status be_metric_take(be_metric *metric, const be_pipes *pipes, double *value, be_error *error);

#endif
