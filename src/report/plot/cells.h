/* A map: a grid of tinted cells with two lines of text in each. */
#ifndef BE_REPORT_PLOT_CELLS_H
#define BE_REPORT_PLOT_CELLS_H

#include "report/section.h"

enum { BE_MAX_CELLS = 56 };

typedef struct be_cell {
    double x, y; /* each distinct value is a column, or a row */
    const char *colour;
    be_text title, detail;
} be_cell;

typedef struct be_cells {
    const char *x_label, *y_label;
    size_t count;
    be_cell at[BE_MAX_CELLS];
} be_cells;

/* What is beyond the map's capacity is left out. */
void be_cells_add(be_cells *map, be_cell cell);

/* Draws nothing if the map is empty. */
void be_cells_draw(const be_cells *map, be_section *section, const char *topic, const char *title);

#endif
