#include "report/plot/cells.h"

#include "report/assets.h"
#include "report/plot/gnuplot.h"

void be_cells_add(be_cells *map, be_cell cell) {
    if (map->count < BE_MAX_CELLS)
        map->at[map->count++] = cell;
}

static double coordinate(const be_cell *cell, char axis) {
    return axis == 'x' ? cell->x : cell->y;
}

/* How many distinct values along the axis are at most this one. */
static unsigned rank_of(const be_cells *map, char axis, double value) {
    unsigned rank = 0;
    for (const be_cell *cell = map->at; cell < map->at + map->count; cell++) {
        const be_cell *first = map->at;
        while (first < cell && coordinate(first, axis) != coordinate(cell, axis))
            first++;
        rank += first == cell && coordinate(cell, axis) <= value;
    }
    return rank;
}

static void write_ticks(const be_cells *map, char axis, FILE *script) {
    fprintf(script, "set %ctics (", axis);
    for (const be_cell *cell = map->at; cell < map->at + map->count; cell++)
        fprintf(script, "%s'%s' %u", cell == map->at ? "" : ", ",
                be_format_count(coordinate(cell, axis)).text,
                rank_of(map, axis, coordinate(cell, axis)));
    fprintf(script, ")\n%c_count = %u\n", axis, rank_of(map, axis, INFINITY));
}

void be_cells_draw(const be_cells *map, be_section *section, const char *topic, const char *title) {
    be_plot plot;
    if (map->count == 0 || !be_plot_open(&plot, section, topic, title))
        return;
    be_plot_label(&plot, map->x_label);
    be_plot_label(&plot, map->y_label);
    write_ticks(map, 'x', plot.script);
    write_ticks(map, 'y', plot.script);
    fprintf(plot.data, "# Column, row, colour, and the first of its two lines in %s.txt.\n",
            plot.name.text);
    for (const be_cell *cell = map->at; cell < map->at + map->count; cell++) {
        fprintf(plot.data, "%u %u 0x%s %u\n", rank_of(map, 'x', cell->x),
                rank_of(map, 'y', cell->y), cell->colour + 1,
                be_plot_label(&plot, cell->title.text));
        be_plot_label(&plot, cell->detail.text);
    }
    be_plot_close(&plot, be_cells_gp);
}
