#include "subjects/command/metric.h"

#include <stdlib.h>

/* What a results file can hold. */
static const double least_value = 1e-6, most_value = 1e15;

be_status be_metric_open(be_metric *metric, const char *pattern, be_error *error) {
    memset(metric, 0, sizeof *metric);
    const int code = regcomp(&metric->pattern, pattern, REG_EXTENDED);
    be_text cause = {"POSIX has no \\d; write [0-9]"};
    if (code != 0)
        regerror(code, &metric->pattern, cause.text, sizeof cause.text);
    else if (strstr(pattern, "\\d"))
        regfree(&metric->pattern);
    else
        return BE_OK;
    return BE_FAIL(error, BE_INVALID, "--metric '%s': %s", pattern, cause.text);
}

void be_metric_close(be_metric *metric) {
    regfree(&metric->pattern);
}

static void end_line(be_metric *metric, int pipe) {
    char *line = metric->lines[pipe];
    line[metric->lengths[pipe]] = '\0';
    metric->lengths[pipe] = 0;
    regmatch_t groups[2];
    if (!*line || regexec(&metric->pattern, line, BE_COUNT(groups), groups, 0) != 0)
        return;
    const regmatch_t group = groups[groups[1].rm_so >= 0];
    metric->found[pipe] = be_textf("%.*s", (int)(group.rm_eo - group.rm_so), line + group.rm_so);
    metric->matched[pipe] = true;
}

void be_metric_hear(void *listener, int pipe, const char *bytes, size_t count) {
    be_metric *metric = listener;
    char *line = metric->lines[pipe];
    size_t *length = &metric->lengths[pipe];
    for (const char *at = bytes; at < bytes + count; at++) {
        if (*length + 1 == BE_LONGEST_LINE)
            memmove(line, line + BE_LONGEST_LINE / 2, *length -= BE_LONGEST_LINE / 2);
        if (*at == '\n' || *at == '\r' || !*at)
            end_line(metric, pipe);
        else
            line[(*length)++] = *at;
    }
}

be_status be_metric_take(be_metric *metric, const be_pipes *pipes, double *value, be_error *error) {
    end_line(metric, BE_STDOUT), end_line(metric, BE_STDERR);
    const int pipe = metric->matched[BE_STDOUT] ? BE_STDOUT : BE_STDERR;
    const bool matched = metric->matched[pipe];
    memset(metric->matched, 0, sizeof metric->matched);
    const be_text out = be_pipes_said(pipes, BE_STDOUT, true),
                  err = be_pipes_said(pipes, BE_STDERR, true);
    if (!matched && !*out.text && !*err.text)
        return BE_FAIL(error, BE_INVALID,
                       "--metric matches nothing, since the command printed nothing");
    if (!matched)
        return BE_FAIL(error, BE_INVALID,
                       "--metric matches no line of the output, which ends: %s%s%s", out.text,
                       *out.text && *err.text ? "; and on stderr: " : "", err.text);
    const char *text = metric->found[pipe].text;
    char *end;
    *value = strtod(text, &end);
    if (end == text || end[strspn(end, " \t")])
        return BE_FAIL(
            error, BE_INVALID,
            "--metric found '%s', which is not a plain number; put ( ) around the number alone",
            text);
    if (!(*value >= least_value && *value <= most_value))
        return BE_FAIL(
            error, BE_FAILED,
            "--metric found %s; it must be from %g to %g, so print more digits or another unit",
            text, least_value, most_value);
    return BE_OK;
}
