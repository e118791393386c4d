#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_CELLS = 20 };

cli_progress cli_progress_start(double budget_ns) {
    const char *terminal = getenv("TERM"), *no_colour = getenv("NO_COLOR");
    return (cli_progress){.bar =
                              isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
                          .colour = !no_colour || !*no_colour,
                          .budget_ns = budget_ns,
                          .deadline_ns = be_now_ns() + (int64_t)budget_ns};
}

static double seconds_left(const cli_progress *progress) {
    return fmax(1, ceil(fmax(progress->least_left_ns, -be_since_ns(progress->deadline_ns)) / 1e9));
}

void cli_progress_study(cli_progress *progress, const char *name, double share,
                        int64_t deadline_ns) {
    progress->study = name;
    progress->from = progress->to;
    progress->to += share;
    progress->study_start_ns = be_now_ns();
    progress->study_deadline_ns = deadline_ns;
    if (!progress->bar && !progress->quiet)
        fprintf(stderr, "measuring %s (about %.0f s left)\n", name, seconds_left(progress));
    cli_progress_show(progress, "");
}

void cli_progress_show(const cli_progress *progress, const char *activity) {
    if (!progress->bar || progress->quiet)
        return;
    const double along = be_since_ns(progress->study_start_ns) /
                         (double)(progress->study_deadline_ns - progress->study_start_ns + 1);
    const double done = progress->from + (progress->to - progress->from) * fmin(along, 1);
    be_text cells = {""};
    for (int cell = 0; cell < BAR_CELLS; cell++)
        cells.text[cell] = cell < done * BAR_CELLS ? '#' : '.';
    /* A line that wraps cannot be wiped. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    const int room = (window.ws_col ? window.ws_col : 80) - BAR_CELLS - 4;
    const be_text words =
        be_textf("about %.0f s left  %s  %s", seconds_left(progress), progress->study, activity);
    fprintf(stderr, "\r\033[K[%s%s%s] %.*s", progress->colour ? "\033[36m" : "", cells.text,
            progress->colour ? "\033[0m" : "", BE_MAX(room, 0), words.text);
}

void cli_progress_foresee(cli_progress *progress, double needed_ns) {
    const double over_ns = needed_ns + be_since_ns(progress->deadline_ns);
    if (progress->overrun_told || over_ns < 0.2 * progress->budget_ns + 0.5e9)
        return;
    progress->overrun_told = true;
    cli_progress_clear(progress);
    fprintf(stderr,
            "breakeven: a --budget of %s cannot be kept: the fewest runs that give an answer will "
            "take about %.0f s\n",
            be_format_ns(progress->budget_ns).text, ceil((progress->budget_ns + over_ns) / 1e9));
}

void cli_progress_clear(const cli_progress *progress) {
    if (progress->bar && !progress->quiet)
        fputs("\r\033[K", stderr);
}
