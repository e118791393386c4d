#include "base/parse.h"
#include "cli/command.h"
#include "cli/publish.h"
#include "report/html/page.h"
#include "report/plot/gnuplot.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

static be_status redraw(const be_results *results, cli_publication how, be_error *error) {
    const be_path page = be_pathf("%s/" BE_REPORT_FILE, how.folder);
    if (access(page.text, F_OK) != 0 || be_gnuplot_is_installed())
        return cli_publish(results, &how, error);
    how.folder = NULL;
    BE_TRY(cli_publish(results, &how, error));
    return BE_FAIL(error, BE_FAILED,
                   "gnuplot is not installed, so %s and the plots are left as they were",
                   page.text);
}

static be_status run(const cli_options *options, be_error *error) {
    be_path path = be_results_path(options->operands[0]);
    if (options->format && be_parse_word(options->format, (const char *const[]){"pdf", "png"}, 2,
                                         &(unsigned){0}, error) != BE_OK)
        return BE_FAIL(error, BE_INVALID, "--format: name pdf or png; SVG is always drawn");
    const cli_publication how = {.folder = dirname(path.text),
                                 .style = {options->format, options->slides,
                                           options->selection.executor_count,
                                           options->selection.executors},
                                 .json = options->json,
                                 .in_full = options->in_full,
                                 .redraw = true};
    be_results results;
    int lock = -1;
    be_status status = be_results_load(&results, options->operands[0], error);
    if (options->allow_noise)
        be_results_allow_noise(&results);
    if (status == BE_OK)
        status = be_folder_lock(how.folder, &lock, error);
    if (status == BE_OK)
        status = redraw(&results, how, error);
    if (lock >= 0)
        close(lock);
    be_results_free(&results);
    return status;
}

const cli_command cli_report = {
    .name = "report",
    .operands = "DIR",
    .summary = "draw the plots and the report again from a folder's results",
    .bit = CLI_REPORT,
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};
