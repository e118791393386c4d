/* An axis whose ticks read as people speak: 1 µs, 10 ms, 1M. */
#ifndef BE_REPORT_PLOT_AXIS_H
#define BE_REPORT_PLOT_AXIS_H

#include "base/text.h"

typedef enum be_unit { BE_UNIT_COUNT, BE_UNIT_NS, BE_UNIT_TIMES, BE_UNIT_PERCENT } be_unit;
typedef enum be_scale { BE_SCALE_LOG, BE_SCALE_DOUBLING, BE_SCALE_LINEAR } be_scale;

typedef struct be_axis {
    const char *label;
    be_unit unit;
    be_scale scale;
    bool used;
    double min, max;
} be_axis;

/* Stretches the axis to hold a value. */
void be_axis_cover(be_axis *axis, double value);

/* Writes the range, scale and ticks of gnuplot's axis 'x' or 'y'. */
void be_axis_write(const be_axis *given, char name, FILE *script);

#endif
