/* Curves with interval bands, and marked points. */
#ifndef BE_REPORT_PLOT_LINES_H
#define BE_REPORT_PLOT_LINES_H

#include "report/plot/axis.h"
#include "report/section.h"

enum { BE_MAX_SERIES = 12, BE_MAX_POINTS = 160 };

typedef struct be_series {
    be_text name;
    const char *colour;
    size_t count;
    double x[BE_MAX_POINTS];
    be_interval y[BE_MAX_POINTS];
    bool disturbed[BE_MAX_POINTS];
} be_series;

typedef struct be_mark {
    be_text label;
    const char *colour;
    be_interval x;
    double y; /* of the ring, which marks an answer; NAN for a mere note */
} be_mark;

typedef struct be_lines {
    be_axis x, y;
    double level; /* a horizontal line to judge the curves by; 0: none */
    size_t series_count, mark_count;
    be_series series[BE_MAX_SERIES];
    be_mark marks[BE_MAX_SERIES];
} be_lines;

/* Adds a point to the series of this name, starting one if need be. Series of one colour get
 * different dashes. What is beyond the chart's capacity is left out. */
void be_lines_add(be_lines *chart, const char *name, const char *colour, double x, be_interval y);

/* The same for a point that is crossed out if it was measured on a disturbed machine. */
void be_lines_add_measured(be_lines *chart, const char *name, const char *colour, double x,
                           be_interval y, bool disturbed);

/* The height of that series' line as it is drawn, over a logarithmic x; NAN if there is none. */
double be_lines_at(const be_lines *chart, const char *name, double x);

void be_lines_mark(be_lines *chart, be_mark mark);

/* Draws nothing if the chart is empty. */
void be_lines_draw(const be_lines *chart, be_section *section, const char *topic,
                   const char *title);

#endif
