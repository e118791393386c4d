/* A command's output, read as it comes. Only the end of it is kept. */
#ifndef BE_HARNESS_PROCESS_PIPES_H
#define BE_HARNESS_PROCESS_PIPES_H

#include "base/text.h"

enum { BE_STDOUT, BE_STDERR, BE_PIPES };

typedef struct be_pipes {
    /* Optional: sees every byte. */
    void (*hear)(void *listener, int pipe, const char *bytes, size_t count);
    void *listener;
    be_text tails[BE_PIPES];
    int ends[BE_PIPES][2]; /* negative once closed */
} be_pipes;

be_status be_pipes_open(be_pipes *pipes, be_error *error);

/* Closes the reading ends, 0, or the writing ends, 1. */
void be_pipes_close(be_pipes *pipes, int end);

/* Reads what comes, until `other` can be read or the time is up. Returns whether anything came. */
bool be_pipes_read(be_pipes *pipes, int other, int64_t timeout_ns);

/* A tail's last line that is not empty; or with `whole`, all its lines as one. */
be_text be_pipes_said(const be_pipes *pipes, int pipe, bool whole);

#endif
