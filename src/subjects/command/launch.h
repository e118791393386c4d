/* One run of the command, as a shell would make it. */
#ifndef BE_SUBJECTS_COMMAND_LAUNCH_H
#define BE_SUBJECTS_COMMAND_LAUNCH_H

#include "subjects/command/metric.h"
#include "subjects/command/template.h"

typedef struct be_launch {
    const be_program *program;
    be_setting setting;
    be_metric *metric;               /* NULL: the clock */
    double patience_ns;              /* if not 0, a shorter timeout that is no failure */
    void (*surround)(void *context); /* optional: runs in the child, just before the command */
    void *context;

    double figure; /* out: the time or the metric, where less is better */
    double elapsed_ns, cpu_ns;
    bool left_processes;
} be_launch;

/* BE_INVALID: the command or the metric is wrong, whatever the combination. BE_UNAVAILABLE: the
 * patience ran out. */
be_status be_launch_run(be_launch *launch, be_error *error);

#endif
