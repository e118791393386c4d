#include "cli/command.h"
#include "cli/session.h"
#include "compare/load.h"
#include "report/html/page.h"
#include "report/html/section.h"
#include "report/plot/gnuplot.h"
#include "report/sections/comparison.h"
#include "report/sections/comparison_names.h"
#include "report/sections/comparison_plots.h"
#include "report/sections/comparison_roster.h"
#include "report/sections/machines.h"
#include "report/terminal/terminal.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct shelf {
    char **names;
    bool allow_noise;
    be_digest *runs;
    be_error *errors; /* empty for a run that was read */
} shelf;

static void load(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)worker;
    const shelf *all = context;
    for (uint64_t i = begin; i < end; i++) {
        be_error *error = &all->errors[i];
        if (be_digest_load(all->names[i], all->allow_noise, &all->runs[i], error) == BE_OK)
            *error->message = '\0';
    }
}

/* One run that cannot be read, or that has another metric than the first, is named, and costs the
 * others nothing. */
static be_status load_all(const shelf *all, size_t named, size_t *count, be_error *error) {
    be_pool *pool;
    json_object_seed(0); /* or else the threads would race to do it */
    BE_TRY(be_pool_create(NULL, &pool, error));
    be_pool_for(pool, 0, named, 1, load, (void *)all);
    be_pool_destroy(pool);
    for (size_t i = 0; i < named; i++) {
        if (!*all->errors[i].message && *count)
            be_check_same_metric(&all->runs[0], &all->runs[i], &all->errors[i]);
        if (!*all->errors[i].message) {
            all->runs[i].number = i + 1;
            all->runs[(*count)++] = all->runs[i];
            continue;
        }
        cli_say("%s", all->errors[i].message);
        be_digest_free(&all->runs[i]);
    }
    return *count < 2 ? BE_FAIL(error, BE_FAILED, "there are not two runs to compare") : BE_OK;
}

/* Where a few runs did the same work on other hardware, and no gate asks what has moved. */
static be_status present_machines(const cli_options *options, const be_comparison *comparison,
                                  be_section *section, be_error *error) {
    if (comparison->group_count < 2 || comparison->group_count != comparison->run_count ||
        comparison->by_groups || options->fail_above > 0 || !be_did_same_work(comparison))
        return BE_OK;
    for (size_t i = 0; i < options->operand_count; i++)
        if (!be_is_one_run(options->operands[i]))
            return BE_OK;
    be_machines all = {0};
    be_status status = BE_OK;
    for (; status == BE_OK && all.count < comparison->run_count; all.count++) {
        status = be_results_load(&all.results[all.count],
                                 options->operands[comparison->runs[all.count].number - 1], error);
        if (options->allow_noise)
            be_results_allow_noise(&all.results[all.count]);
    }
    if (status == BE_OK)
        be_present_machines(&all, section);
    for (size_t i = 0; i < all.count; i++) {
        if (json_array_size(section->tables))
            be_remark(section, "%c's run is in %s%s", 'A' + (int)i, comparison->runs[i].name.text,
                      comparison->runs[i].complete ? "" : ", which is incomplete");
        be_results_free(&all.results[i]);
    }
    return status;
}

static be_status write_page(const be_comparison *comparison, be_section *section, size_t brief,
                            be_error *error) {
    be_canvas *canvas = section->canvas;
    be_canvas_finish(canvas);
    BE_TRY(be_write_roster(comparison, canvas->folder, error));
    be_draft page;
    BE_TRY(be_page_open(&page, canvas->folder, section->question.text, error));
    be_page_only_section(page.stream, section, brief);
    BE_TRY(be_page_close(&page, error));
    if (canvas->status != BE_OK)
        cli_say("plots are missing: %s", canvas->error.message);
    return BE_OK;
}

static be_status publish(const cli_options *options, const be_comparison *comparison,
                         const char *folder, be_error *error) {
    char *command = cli_command_line(options);
    if (!command)
        return BE_NO_MEMORY(error);
    const be_study study = {.name = "comparison", .command = command};
    be_canvas canvas = {.folder = folder};
    be_section section;
    be_section_init(&section, &study, &canvas);
    be_status status = present_machines(options, comparison, &section, error);
    size_t brief = json_array_size(section.tables);
    const bool machines = brief > 0;
    section.question = be_textf(machines ? "Which machine is better at what?" : "What moved?");
    if (!machines) {
        brief = be_present_comparison(comparison, &section);
        be_plot_comparison(comparison, &section);
    } else {
        be_tabulate_differences(comparison, &section);
    }
    if (status == BE_OK)
        status = write_page(comparison, &section, brief, error);
    if (options->json) {
        json_t *json = be_comparison_to_json(comparison);
        json_object_update(json, section.findings);
        if (options->fail_above > 0)
            json_object_set_new(
                json, "regressions",
                json_integer((json_int_t)be_regressions(comparison, options->fail_above)));
        status = cli_print_json(json, error) == BE_OK ? status : BE_FAILED;
    } else {
        if (machines) {
            be_print_lines(stdout, "", section.headlines);
            be_print_lines(stdout, "", section.remarks);
            putchar('\n');
        }
        be_print_tables(stdout, &section, brief);
        be_print_lines(stdout, "", machines ? NULL : section.headlines);
        if (status == BE_OK && canvas.status != BE_FAILED)
            printf("\n%u plot%s, " BE_ROSTER_FILE " and " BE_REPORT_FILE " are in %s\n",
                   canvas.drawn, canvas.drawn == 1 ? "" : "s", folder);
    }
    be_section_free(&section);
    free(command);
    fflush(stdout);
    return status;
}

/* A gate must not pass for want of evidence. */
static be_status outcome(const cli_options *options, const be_comparison *comparison,
                         be_error *error) {
    if (comparison->run_count < options->operand_count)
        return BE_FAIL(error, BE_FAILED,
                       "not every run could be taken in; the others are compared");
    for (size_t i = 1; i < be_sides_shown(comparison); i++) {
        const be_contrast *contrast = &comparison->contrasts[i - 1];
        if (contrast->count == 0 || (options->fail_above > 0 && contrast->judged == 0))
            return BE_FAIL(error, BE_FAILED, "%s and %s have no %smeasurement in common",
                           contrast->before->name.text, contrast->after->name.text,
                           contrast->count ? "undisturbed " : "");
        if (options->fail_above > 0 && 4 * contrast->lost_curves > contrast->curves)
            return BE_FAIL(
                error, BE_FAILED,
                "%s lacks over a quarter of what %s measured, so it cannot pass --fail-above",
                contrast->after->name.text, contrast->before->name.text);
    }
    if (options->fail_above == 0)
        return BE_OK;
    const size_t regressions = be_regressions(comparison, options->fail_above);
    const bool metric = *comparison->runs->metric.text;
    if (regressions)
        return BE_FAIL(error, BE_FAILED, "%zu %s%s %s by more than %g%%", regressions,
                       metric ? "figure" : "time", regressions == 1 ? " has" : "s have",
                       metric ? "worsened" : "grown", 100 * options->fail_above);
    for (size_t i = 0; i < comparison->run_count; i++)
        if (!comparison->runs[i].complete)
            return BE_FAIL(error, BE_FAILED, "%s is incomplete, so it cannot pass --fail-above",
                           comparison->runs[i].name.text);
    return BE_OK;
}

static be_status compare(const cli_options *options, const be_digest *runs, size_t count,
                         const char *folder, be_error *error) {
    be_comparison comparison;
    int lock = -1;
    be_status status = be_compare(runs, count, options->fail_above > 0, &comparison, error);
    if (status == BE_OK)
        status = be_make_folder(folder, error);
    if (status == BE_OK)
        status = be_folder_lock(folder, &lock, error);
    if (status == BE_OK)
        status = publish(options, &comparison, folder, error);
    if (status == BE_OK)
        status = outcome(options, &comparison, error);
    if (lock >= 0)
        close(lock);
    be_comparison_free(&comparison);
    return status;
}

static be_status run(const cli_options *options, be_error *error) {
    const char *folder = options->out ? options->out : "plots/local/compare";
    if (access(be_pathf("%s/" BE_RESULTS_FILE, folder).text, F_OK) == 0)
        return BE_FAIL(error, BE_INVALID,
                       "--out: '%s' holds a run, whose report this would replace", folder);
    const size_t named = options->operand_count;
    const shelf all = {options->operands, options->allow_noise, calloc(named, sizeof(be_digest)),
                       calloc(named, sizeof(be_error))};
    size_t count = 0;
    be_status status =
        all.runs && all.errors ? load_all(&all, named, &count, error) : BE_NO_MEMORY(error);
    if (status == BE_OK)
        status = compare(options, all.runs, count, folder, error);
    for (size_t i = 0; i < count; i++)
        be_digest_free(&all.runs[i]);
    free(all.runs);
    free(all.errors);
    return status;
}

const cli_command cli_compare = {
    .name = "compare",
    .operands = "DIR DIR...",
    .summary = "show what moved between runs or machines, and name the outliers among many",
    .bit = CLI_COMPARE,
    .least_operands = 2,
    .most_operands = BE_MAX_RUNS,
    .run = run,
};
