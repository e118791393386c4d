/* Colours for what is not an executor, from Paul Tol's colour-blind-safe muted scheme. */
#ifndef BE_REPORT_PLOT_PALETTE_H
#define BE_REPORT_PLOT_PALETTE_H

#define BE_INDIGO "#332288"
#define BE_WINE "#882255"
#define BE_TEAL "#44AA99"
#define BE_OLIVE "#999933"
#define BE_ROSE "#CC6677"
#define BE_CYAN "#88CCEE"
#define BE_SAND "#DDCC77"
#define BE_GREEN "#117733"
#define BE_PURPLE "#AA4499"
#define BE_GREY "#888888"
#define BE_PALE "#DDDDDD"

/* For things that are only numbered. */
static inline const char *be_nth_colour(int number) {
    static const char *const colours[] = {BE_INDIGO, BE_ROSE, BE_GREEN, BE_SAND,  BE_CYAN,
                                          BE_WINE,   BE_TEAL, BE_OLIVE, BE_PURPLE};
    return colours[(unsigned)number % (sizeof colours / sizeof *colours)];
}

#endif
