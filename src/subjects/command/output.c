#include "subjects/command/output.h"

#include <xxhash.h>

be_status be_output_open(be_output *output, const char *pattern, be_error *error) {
    output->has_metric = false;
    if (!(output->digest = XXH3_createState()))
        return BE_NO_MEMORY(error);
    if (pattern)
        BE_TRY(be_metric_open(&output->metric, pattern, error));
    output->has_metric = pattern != NULL;
    return BE_OK;
}

void be_output_close(be_output *output) {
    if (output->has_metric)
        be_metric_close(&output->metric);
    XXH3_freeState(output->digest);
}

static void digest(be_output *output, int pipe, const char *bytes, size_t count) {
    if (pipe == BE_STDOUT)
        XXH3_64bits_update(output->digest, bytes, count);
}

/* A colour such as ESC[32m has digits, and may stand between a label and its number. */
static void remove_colours(char *line) {
    char *to = line;
    for (const char *at = line; *at;) {
        const size_t length = strncmp(at, "\033[", 2) == 0 ? 2 + strspn(at + 2, "0123456789;?") : 0;
        if (length && at[length])
            at += length + 1;
        else
            *to++ = *at++;
    }
    *to = '\0';
}

/* The digest leaves out the figures. But a pattern with no label matches any number, answers too,
 * so then it leaves out only the last. */
static void end_line(be_output *output, int pipe) {
    char *line = output->lines[pipe];
    line[output->lengths[pipe]] = '\0';
    output->lengths[pipe] = 0;
    remove_colours(line);
    be_figure_span figure, last = {0};
    for (size_t from = 0; be_metric_find(&output->metric, line, &from, &figure); last = figure) {
        size_t end = figure.begin;
        while (end > last.end && line[end - 1] == ' ')
            end--; /* the padding of a figure differs with it */
        digest(output, pipe, line + last.end, end > last.end ? end - last.end : 0);
        digest(output, pipe, output->bare.text, strlen(output->bare.text));
        if (pipe == BE_STDOUT)
            output->bare = be_textf("%.*s", figure.labelled ? 0 : (int)(figure.end - figure.begin),
                                    line + figure.begin);
    }
    digest(output, pipe, line + last.end, strlen(line + last.end));
    if (last.end)
        output->found[pipe] =
            (be_reading){be_textf("%.*s", (int)(last.end - last.begin), line + last.begin),
                         be_metric_scale(&output->metric, line + last.end)};
}

static void hear(void *listener, int pipe, const char *bytes, size_t count) {
    be_output *output = listener;
    char *line = output->lines[pipe];
    size_t *length = &output->lengths[pipe];
    if (!output->has_metric) {
        digest(output, pipe, bytes, count);
        return;
    }
    for (const char *at = bytes; at < bytes + count; at++) {
        if (*length + 1 == BE_LONGEST_LINE) {
            digest(output, pipe, line, BE_LONGEST_LINE / 2);
            memmove(line, line + BE_LONGEST_LINE / 2, *length -= BE_LONGEST_LINE / 2);
        }
        if (*at == '\n' || *at == '\r' || !*at) {
            end_line(output, pipe);
            digest(output, pipe, at, 1);
        } else {
            line[(*length)++] = *at;
        }
    }
}

be_pipes be_output_listen(be_output *output) {
    memset(output->found, 0, sizeof output->found);
    output->bare = (be_text){""};
    memset(output->lengths, 0, sizeof output->lengths);
    XXH3_64bits_reset(output->digest);
    return (be_pipes){.hear = hear, .listener = output};
}

uint64_t be_output_end(be_output *output, int exit_status, be_reading *reading) {
    for (int pipe = 0; output->has_metric && pipe < BE_PIPES; pipe++)
        end_line(output, pipe);
    *reading = output->found[*output->found[BE_STDOUT].figure.text ? BE_STDOUT : BE_STDERR];
    digest(output, BE_STDOUT, &(char){(char)exit_status}, 1);
    return XXH3_64bits_digest(output->digest) | 1;
}
