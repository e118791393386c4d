#include "cli/progress.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/visible.h"
#include "cli/say.h"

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
                          .start_ns = be_now_ns(),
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
            progress->colour ? "\033[0m" : "", BE_MAX(room, 0), be_visible(words.text).text);
    fflush(stderr);
}

double cli_progress_budget_ns(const cli_progress *progress, double share) {
    return fmax(0, -be_since_ns(progress->deadline_ns)) * share / fmax(share, 1 - progress->to);
}

/* The whole run's time, if this study needs so much more. */
static double forecast_ns(const cli_progress *progress, double needed_ns) {
    const double later_ns = progress->alike && progress->to > progress->from
                                ? (be_since_ns(progress->study_start_ns) + needed_ns) *
                                      fmax(0, 1 - progress->to) / (progress->to - progress->from)
                                : 0;
    return be_since_ns(progress->start_ns) + needed_ns + later_ns;
}

void cli_progress_foresee(cli_progress *progress, double needed_ns) {
    const double told_ns = progress->forecast_ns,
                 total_ns = isinf(needed_ns) ? INFINITY : forecast_ns(progress, needed_ns);
    const bool over = total_ns > 1.1 * progress->budget_ns + 0.3e9;
    if (progress->no_forecast || (told_ns > 0 ? isinf(total_ns) : !over) ||
        (told_ns > 0 && total_ns < 1.25 * told_ns + 0.5e9 && told_ns < 1.25 * total_ns + 0.5e9))
        return;
    progress->forecast_ns = total_ns;
    cli_progress_clear(progress);
    const be_text budget = be_format_ns(progress->budget_ns),
                  time = be_textf("about %.*f s", total_ns < 3e9, total_ns / 1e9);
    if (isinf(total_ns))
        cli_say("a --budget of %s cannot be kept; a forecast will follow", budget.text);
    else if (told_ns > 0 && isfinite(told_ns))
        cli_say("the fewest runs now look like taking %s in all", time.text);
    else
        cli_say("a --budget of %s cannot be kept: the fewest runs that give an answer "
                "will take %s",
                budget.text, time.text);
}

void cli_progress_clear(const cli_progress *progress) {
    if (progress->bar && !progress->quiet)
        fputs("\r\033[K", stderr);
    fflush(stderr);
}
