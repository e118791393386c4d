#include "report/plot/lines.h"

#include "report/assets.h"
#include "report/plot/gnuplot.h"

void be_lines_add(be_lines *chart, const char *name, const char *colour, double x, be_interval y) {
    be_lines_add_measured(chart, name, colour, x, y, false);
}

void be_lines_add_measured(be_lines *chart, const char *name, const char *colour, double x,
                           be_interval y, bool disturbed) {
    be_series *series = chart->series, *end = series + chart->series_count;
    while (series < end && strcmp(series->name.text, name) != 0)
        series++;
    if (series == chart->series + BE_MAX_SERIES || series->count == BE_MAX_POINTS)
        return;
    chart->series_count += series == end;
    series->name = be_textf("%s", name);
    series->colour = colour;
    size_t at = series->count++;
    for (; at > 0 && series->x[at - 1] > x; at--) {
        series->x[at] = series->x[at - 1];
        series->y[at] = series->y[at - 1];
        series->disturbed[at] = series->disturbed[at - 1];
    }
    series->x[at] = x;
    series->y[at] = y;
    series->disturbed[at] = disturbed;
    be_axis_cover(&chart->x, x);
    /* One wild sample may take a band off the plot, but not squash the curves. */
    be_axis_cover(&chart->y, fmax(y.low, y.median - fabs(y.median) / 3));
    be_axis_cover(&chart->y, fmin(y.high, y.median + fabs(y.median) / 2));
}

double be_lines_at(const be_lines *chart, const char *name, double x) {
    const be_series *series = chart->series;
    while (series < chart->series + chart->series_count && strcmp(series->name.text, name) != 0)
        series++;
    if (series == chart->series + chart->series_count)
        return NAN;
    size_t at = 0;
    while (at + 1 < series->count && series->x[at] < x)
        at++;
    const double after = series->y[at].median;
    if (at == 0 || series->x[at] <= x)
        return after;
    const double before = series->y[at - 1].median,
                 share = log(x / series->x[at - 1]) / log(series->x[at] / series->x[at - 1]);
    return chart->y.scale == BE_SCALE_LINEAR ? before + share * (after - before)
                                             : before * pow(after / before, share);
}

void be_lines_mark(be_lines *chart, be_mark mark) {
    if (chart->mark_count == BE_MAX_SERIES)
        return;
    size_t at = chart->mark_count++;
    for (; at > 0 && chart->marks[at - 1].x.median > mark.x.median; at--)
        chart->marks[at] = chart->marks[at - 1];
    chart->marks[at] = mark;
}

static void write_series(const be_lines *chart, be_plot *plot) {
    fprintf(plot->script,
            "series = %zu\narray colour[series]\narray dash[series]\narray shape[series]\n",
            chart->series_count);
    fputs("# For each series: x, median, and the two ends of its 95% interval.\n", plot->data);
    size_t widest = strlen("disturbed");
    for (size_t i = 0; i < chart->series_count; i++) {
        const be_series *series = &chart->series[i];
        unsigned dash = 1;
        for (size_t before = 0; before < i; before++)
            dash += strcmp(chart->series[before].colour, series->colour) == 0;
        fprintf(plot->script, "colour[%zu] = '%s'; dash[%zu] = %u; shape[%zu] = %d\n", i + 1,
                series->colour, i + 1, dash, i + 1, be_plot_shape(series->colour, i));
        fprintf(plot->data, "# Named on line %u of %s.txt\n",
                be_plot_label(plot, series->name.text), plot->name.text);
        for (size_t at = 0; at < series->count; at++)
            fprintf(plot->data, "%.9e %.6e %.6e %.6e\n", series->x[at], series->y[at].median,
                    series->y[at].low, series->y[at].high);
        fputs("\n\n", plot->data);
        widest = BE_MAX(widest, be_text_width(series->name.text));
    }
    for (size_t i = 0; i < chart->mark_count; i++)
        widest = BE_MAX(widest + 7, be_text_width(chart->marks[i].label.text)) - 7;
    fprintf(plot->script, "key_characters = %zu\n", widest);
}

static void write_crosses(const be_lines *chart, be_plot *plot) {
    size_t crosses = 0;
    fputs("# The points that were disturbed: x and median.\n", plot->data);
    for (const be_series *series = chart->series; series < chart->series + chart->series_count;
         series++)
        for (size_t at = 0; at < series->count; at++)
            if (series->disturbed[at]) {
                fprintf(plot->data, "%.9e %.6e\n", series->x[at], series->y[at].median);
                crosses++;
            }
    fprintf(plot->script, "crosses = %zu\n", crosses);
}

/* The labels form a staircase above the plot, each to the right of its own line. With the marks in
 * order, no line can then cross a label. */
static void write_marks(const be_lines *chart, be_plot *plot) {
    fprintf(plot->script, "marks = %zu\narray mark[5 * marks + 1]\narray mark_colour[marks + 1]\n",
            chart->mark_count);
    for (size_t i = 0; i < chart->mark_count; i++) {
        const be_mark *mark = &chart->marks[i];
        const double fields[] = {mark->x.median, mark->x.low, mark->x.high, mark->y,
                                 be_plot_label(plot, mark->label.text)};
        for (size_t field = 0; field < BE_COUNT(fields); field++)
            fprintf(plot->script, isnan(fields[field]) ? "mark[%zu] = NaN; " : "mark[%zu] = %.6e; ",
                    5 * i + field + 1, fields[field]);
        fprintf(plot->script, "mark_colour[%zu] = '%s'\n", i + 1, mark->colour);
    }
}

void be_lines_draw(const be_lines *chart, be_section *section, const char *topic,
                   const char *title) {
    be_plot plot;
    if (chart->series_count == 0 || !be_plot_open(&plot, section, topic, title))
        return;
    be_plot_label(&plot, chart->x.label);
    be_plot_label(&plot, chart->y.label);
    be_axis y = chart->y;
    if (chart->level > 0)
        be_axis_cover(&y, chart->level);
    be_axis_write(&chart->x, 'x', plot.script);
    be_axis_write(&y, 'y', plot.script);
    fprintf(plot.script, "level = %.6e\n", chart->level);
    write_series(chart, &plot);
    write_crosses(chart, &plot);
    write_marks(chart, &plot);
    be_plot_close(&plot, be_lines_gp);
}
