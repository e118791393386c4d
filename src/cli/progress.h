/* Progress on stderr: a bar on a terminal, and otherwise a line for each study. */
#ifndef BE_CLI_PROGRESS_H
#define BE_CLI_PROGRESS_H

#include "base/base.h"

typedef struct cli_progress {
    bool bar, colour, quiet;
    double budget_ns;
    int64_t start_ns, deadline_ns;
    const char *study;
    double from, to; /* the shares of the whole that are done before and after this study */
    int64_t study_start_ns, study_deadline_ns;
    bool alike; /* each study needs as much time for its share as any other */
    bool no_forecast;
    double forecast_ns;   /* that the user was last told; 0: none */
    double least_left_ns; /* whatever the deadline says */
} cli_progress;

cli_progress cli_progress_start(double budget_ns);
void cli_progress_study(cli_progress *progress, const char *name, double share,
                        int64_t deadline_ns);

void cli_progress_show(const cli_progress *progress, const char *activity);

/* For the next study: its share of the time that is left. */
double cli_progress_budget_ns(const cli_progress *progress, double share);

/* Says that the budget cannot be kept, if so much more time is past it, and later corrects that
 * forecast. See be_bench_foresee. */
void cli_progress_foresee(cli_progress *progress, double needed_ns);

/* Wipes the bar. */
void cli_progress_clear(const cli_progress *progress);

#endif
