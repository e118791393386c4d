/* Charts with one labelled row for each thing: a dot on a ladder, several dots, or a bar of spans.
 */
#ifndef BE_REPORT_PLOT_ROWS_H
#define BE_REPORT_PLOT_ROWS_H

#include "report/plot/axis.h"
#include "report/section.h"

enum { BE_MAX_ROWS = 100, BE_MAX_SPANS = 5120, BE_MAX_SPAN_KINDS = 8 };

typedef struct be_chart_row {
    be_text label, note; /* to the left and to the right of the plot */
    const char *colour;  /* a ladder's */
    be_interval value;   /* a ladder's */
} be_chart_row;

typedef struct be_bar_span {
    size_t row, kind;
    double begin, end, dot;
} be_bar_span;

typedef struct be_rows {
    be_axis x;
    const char *note_heading;
    double level; /* a vertical line to judge the rows by; 0: none */
    size_t count, span_count;
    be_chart_row rows[BE_MAX_ROWS];
    be_bar_span spans[BE_MAX_SPANS];
    const char *kinds[BE_MAX_SPAN_KINDS];   /* the names in the key; a ladder needs none */
    const char *colours[BE_MAX_SPAN_KINDS]; /* theirs; spans can do without */
    bool has_dots;
} be_rows;

/* What is beyond the chart's capacity is left out. A span goes into the last row added. */
void be_rows_add(be_rows *chart, be_chart_row row);
void be_rows_span(be_rows *chart, size_t kind, double begin, double end);

/* A span of this length, from where the last row's bar ends so far. */
void be_rows_stack(be_rows *chart, size_t kind, double length);

/* One of several in the last row. A chart has either these or spans. */
void be_rows_dot(be_rows *chart, const char *kind, const char *colour, be_interval value);

/* A ladder unless there are spans or dots. Draws nothing if the chart is empty. */
void be_rows_draw(const be_rows *chart, be_section *section, const char *topic, const char *title);

#endif
