/* What is kept of a run's output: its metric, and a digest of the rest of its stdout. */
#ifndef BE_SUBJECTS_COMMAND_OUTPUT_H
#define BE_SUBJECTS_COMMAND_OUTPUT_H

#include "harness/process/pipes.h"
#include "subjects/command/metric.h"

enum { BE_LONGEST_LINE = 1 << 14 }; /* of a longer one, only the end is searched */

typedef struct be_reading {
    be_text figure; /* as printed; empty if nothing matched */
    be_text scale;  /* of its unit */
} be_reading;

typedef struct be_output {
    bool has_metric;
    be_metric metric;
    struct XXH3_state_s *digest;
    be_reading found[BE_PIPES];
    be_text bare; /* the latest figure on stdout, if it has no label */
    size_t lengths[BE_PIPES];
    char lines[BE_PIPES][BE_LONGEST_LINE];
} be_output;

/* The pattern may be NULL. Close it in any case. */
be_status be_output_open(be_output *output, const char *pattern, be_error *error);
void be_output_close(be_output *output);

/* Starts on a run's output. Returns the pipes that the run is to have. */
be_pipes be_output_listen(be_output *output);

/* Ends it. Gives the last match on stdout, or else on stderr, and returns the digest, never 0. */
uint64_t be_output_end(be_output *output, int exit_status, be_reading *reading);

#endif
