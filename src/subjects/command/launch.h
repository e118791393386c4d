/* One run of the command, as a shell would make it, with the steps around it. */
#ifndef BE_SUBJECTS_COMMAND_LAUNCH_H
#define BE_SUBJECTS_COMMAND_LAUNCH_H

#include "harness/process/keeper.h"
#include "subjects/command/output.h"
#include "subjects/command/template.h"

/* What lasts from one run to the next. */
typedef struct be_launcher {
    const be_program *program;
    be_output output;
    be_setting set_up; /* what --setup last ran for; without a space, nothing */
    be_keeper servers; /* that it started */
    bool had_servers;  /* some step has left processes running */
} be_launcher;

/* Close it in any case. */
be_status be_launcher_open(be_launcher *launcher, const be_program *program, be_error *error);
void be_launcher_close(be_launcher *launcher);

typedef struct be_launch {
    be_setting setting;
    double patience_ns;              /* if not 0, a shorter timeout that is no failure */
    void (*surround)(void *context); /* optional: runs in the child, just before the command */
    void *context;

    /* Out. */
    double value;       /* the time, or the metric */
    be_reading reading; /* of the metric */
    bool unreadable;    /* the failure is that this has digits, and is no number that we can take */
    uint64_t output;    /* its digest */
    int64_t start_ns;
    double elapsed_ns, cpu_ns;
    bool left_processes;
    int interruption; /* the signal that ends this process, once the run is cleaned up */
} be_launch;

/* BE_INVALID: the command or the metric is wrong, whatever the combination. BE_UNAVAILABLE: the
 * patience ran out. */
be_status be_launch_run(be_launcher *launcher, be_launch *launch, be_error *error);

/* Has a shell run this line, with nothing set up for it, and judges that like any other run. */
be_status be_launch_line(be_launcher *launcher, const char *line, be_error *error);

#endif
