#include "report/plot/rows.h"

#include "report/assets.h"
#include "report/plot/gnuplot.h"
#include "report/plot/palette.h"

void be_rows_add(be_rows *chart, be_chart_row row) {
    if (chart->count == BE_MAX_ROWS)
        return;
    chart->rows[chart->count++] = row;
    be_axis_cover(&chart->x, row.value.low);
    be_axis_cover(&chart->x, BE_MIN(row.value.high, 3 * row.value.median));
}

void be_rows_span(be_rows *chart, size_t kind, double begin, double end) {
    if (chart->count == 0 || chart->span_count == BE_MAX_SPANS)
        return;
    chart->spans[chart->span_count++] =
        (be_bar_span){.row = chart->count, .kind = kind, .begin = begin, .end = end};
    be_axis_cover(&chart->x, end);
}

void be_rows_stack(be_rows *chart, size_t kind, double length) {
    const be_bar_span *last = chart->span_count ? &chart->spans[chart->span_count - 1] : NULL;
    const double begin = last && last->row == chart->count ? last->end : 0;
    be_rows_span(chart, kind, begin, begin + length);
}

void be_rows_dot(be_rows *chart, const char *kind, const char *colour, be_interval value) {
    size_t at = 0;
    while (at + 1 < BE_MAX_SPAN_KINDS && chart->kinds[at] && strcmp(chart->kinds[at], kind) != 0)
        at++;
    if (chart->count == 0 || chart->span_count == BE_MAX_SPANS)
        return;
    chart->kinds[at] = kind, chart->colours[at] = colour, chart->has_dots = true;
    be_rows_span(chart, at, value.low, value.high);
    chart->spans[chart->span_count - 1].dot = value.median;
    be_axis_cover(&chart->x, value.low);
}

/* A phase has one colour in every plot. Other kinds take the rest in turn. */
static const char *span_colour(const char *kind, size_t *others) {
    static const char *const phases[][2] = {{"copy in", BE_CYAN},     {"kernel", BE_INDIGO},
                                            {"copy out", BE_TEAL},    {"computing", BE_GREEN},
                                            {"on the CPU", BE_GREEN}, {"alloc", BE_WINE}},
                             *const rest[] = {BE_SAND,  BE_GREY,   BE_ROSE,
                                              BE_OLIVE, BE_PURPLE, BE_PALE};
    for (size_t i = 0; i < BE_COUNT(phases); i++)
        if (strcasestr(kind, phases[i][0]))
            return phases[i][1];
    return rest[(*others)++ % BE_COUNT(rest)];
}

/* In average characters; a capital is half as wide again. */
static size_t drawn_width(const char *text) {
    size_t capitals = 0;
    for (const char *at = text; *at; at++)
        capitals += *at >= 'A' && *at <= 'Z';
    return be_text_width(text) + capitals / 2;
}

/* Row r's label and note are caption[2 + 2r] and caption[3 + 2r]. */
static void write_rows(const be_rows *chart, be_plot *plot) {
    be_plot_label(plot, chart->x.label);
    be_plot_label(plot, chart->note_heading ? chart->note_heading : "");
    size_t left = 0, right = chart->note_heading ? be_text_width(chart->note_heading) : 0;
    for (const be_chart_row *row = chart->rows; row < chart->rows + chart->count; row++) {
        be_plot_label(plot, row->label.text);
        be_plot_label(plot, row->note.text);
        left = BE_MAX(left, drawn_width(row->label.text));
        right = BE_MAX(right, be_text_width(row->note.text));
    }
    be_axis x = chart->x;
    if (chart->level > 0)
        be_axis_cover(&x, chart->level);
    be_axis_write(&x, 'x', plot->script);
    fprintf(plot->script,
            "rows = %zu; left_characters = %zu; right_characters = %zu\nlevel = %.6e\n",
            chart->count, left, right, chart->level);
}

static void write_dots(const be_rows *chart, be_plot *plot) {
    fputs("# Row, median, the two ends of its 95% interval, colour, type of point.\n", plot->data);
    for (size_t i = 0; i < chart->count; i++) {
        const be_chart_row *row = &chart->rows[i];
        fprintf(plot->data, "%zu %.6e %.6e %.6e 0x%s %d\n", i + 1, row->value.median,
                row->value.low, row->value.high, row->colour + 1, be_plot_shape(row->colour, 0));
    }
}

static void write_kinds(const be_rows *chart, be_plot *plot) {
    size_t kinds = 0;
    fprintf(plot->script, "array colour[%d]; array shape[%d]\n", BE_MAX_SPAN_KINDS,
            BE_MAX_SPAN_KINDS);
    for (size_t others = 0; kinds < BE_MAX_SPAN_KINDS && chart->kinds[kinds]; kinds++) {
        const char *colour =
            *chart->colours ? chart->colours[kinds] : span_colour(chart->kinds[kinds], &others);
        be_plot_label(plot, chart->kinds[kinds]);
        fprintf(plot->script, "colour[%zu] = '%s'; shape[%zu] = %d\n", kinds + 1, colour, kinds + 1,
                be_plot_shape(colour, kinds));
    }
    fprintf(plot->script, "kinds = %zu\n", kinds);
}

static void write_spans(const be_rows *chart, be_plot *plot) {
    fputs("# Row, kind, begin, end, and the place of a dot.\n", plot->data);
    for (const be_bar_span *span = chart->spans; span < chart->spans + chart->span_count; span++)
        fprintf(plot->data, "%zu %zu %.6e %.6e %.6e\n", span->row, span->kind + 1, span->begin,
                span->end, span->dot);
}

void be_rows_draw(const be_rows *chart, be_section *section, const char *topic, const char *title) {
    be_plot plot;
    if (chart->count == 0 || !be_plot_open(&plot, section, topic, title))
        return;
    write_rows(chart, &plot);
    write_kinds(chart, &plot);
    if (chart->span_count)
        write_spans(chart, &plot);
    else
        write_dots(chart, &plot);
    be_plot_close(&plot, !chart->span_count ? be_ladder_gp
                         : chart->has_dots  ? be_dots_gp
                                            : be_spans_gp);
}
