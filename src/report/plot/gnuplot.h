/* Writes a plot's files and runs gnuplot on them.
 *
 * NAME.gp holds numbers and fixed words only, since gnuplot would run backquotes in a string. Every
 * label is a line of NAME.txt, which the script reads as data. NAME.dat holds the points. */
#ifndef BE_REPORT_PLOT_GNUPLOT_H
#define BE_REPORT_PLOT_GNUPLOT_H

#include "base/file.h"
#include "report/section.h"

#define BE_PLOT_SIGNATURE "# Written by breakeven, and replaced by its next report here.\n"

#define BE_PHONE_SVG "phone.svg"

typedef struct be_plot {
    be_section *section;
    const char *title;
    be_text name;
    be_draft drafts[3];
    FILE *script, *data, *labels;
    unsigned label_count;
} be_plot;

/* Starts the plot STUDY-topic, with the title as label 1. False if there is nothing to write to. */
bool be_plot_open(be_plot *plot, be_section *section, const char *topic, const char *title);

/* Returns the label's index in the script's caption[] array. */
unsigned be_plot_label(be_plot *plot, const char *label);

/* The type of point for the index'th series, so that they differ in grey too. An executor's colour
 * always has the same one. */
int be_plot_shape(const char *colour, size_t index);

/* Ends the script with the template, and queues NAME.svg and NAME.phone.svg to be drawn. */
void be_plot_close(be_plot *plot, const char *template);

bool be_gnuplot_is_installed(void);

/* Keeps the first real failure. */
void be_canvas_trouble(be_canvas *canvas, be_status status, const be_error *error);

/* Draws the queued plots, and adds them to their sections. It then removes the plots and
 * half-written files that an earlier report left in the folder, and nothing else. */
void be_canvas_finish(be_canvas *canvas);

#endif
