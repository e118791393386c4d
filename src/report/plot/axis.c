#include "report/plot/axis.h"

#include <math.h>

enum { MOST_STEPS = 75 }; /* of ticks, each way from 1 */
enum { MOST_PHONE_TICKS = 6 };

void be_axis_cover(be_axis *axis, double value) {
    if (!isfinite(value) || (axis->scale != BE_SCALE_LINEAR && value <= 0))
        return;
    axis->min = axis->used ? fmin(axis->min, value) : value;
    axis->max = axis->used ? fmax(axis->max, value) : value;
    axis->used = true;
}

static be_text tick_text(be_unit unit, double value) {
    switch (unit) {
    case BE_UNIT_NS:
        return value == 0 ? be_textf("0") : be_format_ns(value);
    case BE_UNIT_TIMES:
        return value > 0 && value < 0.0099
                   ? be_textf("%.*f×", (int)ceil(-log10(value) - 0.01), value)
                   : be_textf("%s×", be_format_count(value).text);
    case BE_UNIT_PERCENT:
        return be_textf("%s%%%%", be_format_number(value).text); /* a tick is a format to gnuplot */
    default:
        return be_format_count(value);
    }
}

/* The step'th number of 1, 2, 5, 10, 20, ...; steps may be negative. */
static double round_number(int step) {
    const int decade = (int)floor(step / 3.0);
    return pow(10, decade) * (const double[]){1, 2, 5}[step - 3 * decade];
}

static double tick_at(const be_axis *axis, int index) {
    if (axis->scale == BE_SCALE_DOUBLING)
        return ldexp(1, index);
    if (axis->scale == BE_SCALE_LINEAR) {
        int step = -MOST_STEPS;
        while (step < MOST_STEPS && round_number(step) * 7 < axis->max - axis->min)
            step++;
        return index * round_number(step);
    }
    const double decades = log10(axis->max / axis->min);
    return decades < 2.5 ? round_number(index) : pow(decades < 13 ? 10 : 1000, index);
}

static void write_ticks(const be_axis *axis, char name, size_t most, FILE *script) {
    double ticks[2 * MOST_STEPS + 1];
    size_t count = 0;
    for (int index = -MOST_STEPS; index <= MOST_STEPS; index++) {
        ticks[count] = tick_at(axis, index);
        count += ticks[count] >= axis->min && ticks[count] <= axis->max;
    }
    fprintf(script, "set %ctics (", name);
    for (size_t i = 0; i < count; i += be_ceil_div(count, most))
        fprintf(script, "%s'%s' %.6e", i ? ", " : "", tick_text(axis->unit, ticks[i]).text,
                ticks[i]);
    fputs(")\n", script);
}

void be_axis_write(const be_axis *given, char name, FILE *script) {
    be_axis axis = *given;
    if (!axis.used)
        be_axis_cover(&axis, 1);
    if (axis.scale == BE_SCALE_LINEAR) {
        axis.min = fmin(axis.min * 1.04, 0);
        axis.max = axis.max > 0 || axis.min < 0 ? fmax(axis.max * 1.04, 0) : 1;
    } else {
        const double air = fmax(pow(axis.max / axis.min, 0.025), axis.max < 3 * axis.min ? 1.5 : 1);
        axis.min /= air;
        axis.max *= air;
        fprintf(script, "set logscale %c\n", name);
    }
    fprintf(script, "set %crange [%.6e:%.6e]\n", name, axis.min, axis.max);
    write_ticks(&axis, name, 2 * MOST_STEPS + 1, script);
    if (name == 'x') {
        fputs("if (phone) {\n", script);
        write_ticks(&axis, name, MOST_PHONE_TICKS, script);
        fputs("}\n", script);
    }
}
