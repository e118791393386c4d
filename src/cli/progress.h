/* Progress on stderr: a bar on a terminal, and otherwise a line for each study. */
#ifndef BE_CLI_PROGRESS_H
#define BE_CLI_PROGRESS_H

#include "base/base.h"

typedef struct cli_progress {
    bool bar, colour, quiet;
    double budget_ns;
    int64_t deadline_ns;
    const char *study;
    double from, to; /* the shares of the whole that are done before and after this study */
    int64_t study_start_ns, study_deadline_ns;
    bool overrun_told;
    double least_left_ns; /* whatever the deadline says */
} cli_progress;

cli_progress cli_progress_start(double budget_ns);
void cli_progress_study(cli_progress *progress, const char *name, double share,
                        int64_t deadline_ns);

void cli_progress_show(const cli_progress *progress, const char *activity);

/* Says once that the budget cannot be kept, if so much more time is well past it. */
void cli_progress_foresee(cli_progress *progress, double needed_ns);

/* Wipes the bar. */
void cli_progress_clear(const cli_progress *progress);

#endif
