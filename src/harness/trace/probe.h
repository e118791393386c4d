/* Putting the probe into one run of a command. */
#ifndef BE_HARNESS_TRACE_PROBE_H
#define BE_HARNESS_TRACE_PROBE_H

#include "stats/trace.h"

#include <sys/types.h>

typedef struct be_probe_run {
    be_trace trace;
    be_probe_table *table;
    int probe_file, table_file;
    pid_t pid;
    int64_t opened_ns;
    uint64_t opened;
} be_probe_run;

/* Close it in any case. */
be_status be_probe_open(be_probe_run *run, bool regions_only, be_error *error);
void be_probe_close(be_probe_run *run);

#define BE_CUDA_INJECTION "CUDA_INJECTION64_PATH"

/* Sets the variables that load the probe. Call it in the child, with the run as its context. */
void be_probe_surround(void *context);

/* Once the command has ended. It sets the trace's table and times. */
void be_probe_finish(be_probe_run *run, int64_t start_ns, double elapsed_ns);

/* And then its places and lines. */
be_status be_probe_read(be_probe_run *run, be_error *error);

#endif
