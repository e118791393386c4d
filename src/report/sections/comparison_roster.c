#include "report/sections/comparison_roster.h"

#include "base/file.h"
#include "report/export/exports.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "report/sections/comparison_names.h"

static const struct {
    const char *name, *column, *colour;
} aspects[BE_ASPECTS] = {{"serial times", "serial_ratio", BE_GREY},
                         {"threads' times", "threads_ratio", BE_INDIGO},
                         {"GPU times", "gpu_ratio", BE_TEAL},
                         {"break-evens", "break_even_ratio", BE_ROSE}};

static const char *host_of(const be_digest *run) {
    return be_json_string_at(json_object_get(run->header, "machine"), "host");
}

static const be_standing *standing_of(const be_comparison *all, const be_digest *run) {
    return &all->standings[run - all->runs];
}

/* Empty if it is no outlier. */
static const char *oddity(const be_comparison *all, const be_group *group, const be_digest *run) {
    for (size_t i = 0; i < group->outlier_count; i++)
        if (group->outliers[i].after == run)
            return "among its hardware";
    return standing_of(all, run)->apart ? "among all" : "";
}

#define EACH_RUN(run, group, all)                                                                  \
    for (const be_group *(group) = (all)->groups; (group) < (all)->groups + (all)->group_count;    \
         (group)++)                                                                                \
        for (const be_digest *const *(run) = (group)->runs;                                        \
             (run) < (group)->runs + (group)->count; (run)++)

void be_tabulate_roster(const be_comparison *all, be_section *section) {
    be_text heading = {"run\thost\thardware"};
    for (be_aspect aspect = 0; aspect < BE_ASPECTS; aspect++)
        be_text_add(&heading, "\t%s", aspects[aspect].name);
    be_text_add(&heading, "\toutlier");
    json_t *rows = be_table(section, "Every run, over the median of all", heading.text);
    EACH_RUN(run, group, all) {
        const be_standing *standing = standing_of(all, *run);
        be_text cells = {""};
        for (const double *ratio = standing->ratios; ratio < standing->ratios + BE_ASPECTS; ratio++)
            be_text_add(&cells, "\t%s%s", *ratio > 0 ? be_format_number(*ratio).text : "–",
                        *ratio > 0 ? "×" : "");
        be_row(rows, "%s\t%s\t%s%s\t%s", (*run)->name.text, host_of(*run), group->hardware.text,
               cells.text, oddity(all, group, *run));
        if (strcmp(oddity(all, group, *run), "among all") == 0)
            be_headline(section, "outlier %s: its times lie far from those of all the runs",
                        (*run)->name.text);
    }
}

/* Outliers come first, so that a full chart leaves none of them out. */
void be_plot_roster(const be_comparison *all, be_section *section) {
    be_rows chart = {.x = {.label = "over the median of all runs", .unit = BE_UNIT_TIMES}};
    for (int odd = 1; odd >= 0; odd--) {
        EACH_RUN(run, group, all) {
            if ((*oddity(all, group, *run) != '\0') != odd || chart.count == BE_MAX_ROWS)
                continue;
            be_rows_add(&chart, (be_chart_row){.label = be_short_name(*run),
                                               .note = be_textf("%s", odd ? "outlier" : "")});
            for (be_aspect aspect = 0; aspect < BE_ASPECTS; aspect++)
                if (standing_of(all, *run)->ratios[aspect] > 0)
                    be_rows_dot(&chart, aspects[aspect].name, aspects[aspect].colour,
                                be_exactly(standing_of(all, *run)->ratios[aspect]));
        }
    }
    if (chart.span_count)
        be_rows_draw(
            &chart, section, "runs",
            chart.count < all->run_count
                ? be_textf("%zu of the %zu runs, outliers first", chart.count, all->run_count).text
                : be_textf("All %zu runs", all->run_count).text);
}

be_status be_write_roster(const be_comparison *all, const char *folder, be_error *error) {
    be_draft file;
    BE_TRY(be_draft_open(&file, be_pathf("%s/" BE_ROSTER_FILE, folder).text, error));
    fputs("run,host,hardware,outlier", file.stream);
    for (be_aspect aspect = 0; aspect < BE_ASPECTS; aspect++)
        fprintf(file.stream, ",%s", aspects[aspect].column);
    fputs(",copy_of", file.stream);
    EACH_RUN(run, group, all) {
        const char *const cells[] = {(*run)->name.text, host_of(*run), group->hardware.text,
                                     oddity(all, group, *run)};
        for (size_t i = 0; i < BE_COUNT(cells); i++) {
            fputc(i ? ',' : '\n', file.stream);
            be_write_csv_text(file.stream, cells[i]);
        }
        for (be_aspect aspect = 0; aspect < BE_ASPECTS; aspect++) {
            const double ratio = standing_of(all, *run)->ratios[aspect];
            fprintf(file.stream, ratio > 0 ? ",%.4g" : ",", ratio);
        }
        const be_digest *original = standing_of(all, *run)->copy_of;
        fputc(',', file.stream);
        be_write_csv_text(file.stream, original ? original->name.text : "");
    }
    fputc('\n', file.stream);
    return be_draft_publish(&file, error);
}
