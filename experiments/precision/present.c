#include "experiments/precision/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"

#include <math.h>
#include <stdlib.h>

static const char *const colours[METHODS] = {BE_WINE,   BE_ROSE,   BE_OLIVE, BE_TEAL,
                                             BE_INDIGO, BE_PURPLE, BE_CYAN};
static const double least_error = 1e-10; /* where the plot puts an exact sum */

/* The product of 24 bits and 27 is exact in a double. */
static double exact_sum(uint64_t count) {
    return (double)value * (double)count;
}

static be_text error_text(double error) {
    if (error == 0)
        return be_textf("exact");
    return error >= 1e-4 ? be_textf("off by %s%%", be_format_number(100 * error).text)
                         : be_textf("off by %.1e of it", error);
}

void be_present_precision(be_section *section) {
    const be_study *study = section->study;
    be_lines errors = {.x = {.label = "items"},
                       .y = {.label = "relative error (1e-10: that or less)"}};
    be_lines times = {.x = errors.x, .y = {.label = "time for one sum", .unit = BE_UNIT_NS}};
    be_lines gpu_times = times;
    json_t *rows = be_table(section, "The sums", "method\titems\tsum\terror\ttime");
    BE_EACH_MEASUREMENT(m, study) {
        int method = 0;
        while (method < METHODS && strcmp(method_names[method], m->label) != 0)
            method++;
        char *end;
        const char *written = be_json_string_at(study->facts, fact_name(m->label, m->size).text);
        const double sum = strtod(written, &end);
        if (method == METHODS || end == written || !m->size || !isfinite(sum))
            continue;
        const double error = fabs(sum - exact_sum(m->size)) / exact_sum(m->size);
        /* The GPU's sums have the errors of their twins on the CPU. */
        if (method < GPU_ATOMICS) {
            be_lines_add(&errors, m->label, colours[method], (double)m->size,
                         be_exactly(fmax(error, least_error)));
            be_lines_add(&times, m->label, colours[method], (double)m->size, m->time);
        }
        if (method >= DOUBLE)
            be_lines_add(&gpu_times, m->label, colours[method], (double)m->size, m->time);
        const be_text size = be_format_count((double)m->size), time = be_format_ns(m->time.median);
        be_row(rows, "%s\t%s\t%.16g\t%s\t%s", m->label, size.text, sum, error_text(error).text,
               time.text);
        if (m->size != study->measurements[study->count - 1].size)
            continue;
        if (method == LOOP)
            be_headline(section, "%s times 6.1f is %.16g, but a float loop gives %.16g in %s: %s",
                        size.text, exact_sum(m->size), sum, time.text, error_text(error).text);
        else
            be_remark(section, "%s: %.16g in %s, %s", m->label, sum, time.text,
                      error_text(error).text);
        if (method == LOOP)
            be_headline(section,
                        "a float has 24 bits, so near that sum floats lie %g apart, and each 6.1 "
                        "is rounded to a multiple of that. From 16 apart that is 0, and the sum "
                        "stops growing",
                        (double)(nextafterf((float)sum, INFINITY) - (float)sum));
    }
    be_lines_draw(&errors, section, "error", "The error in a sum of n times 6.1f");
    be_lines_draw(&times, section, "time", "The time for that sum on one thread");
    if (gpu_times.series_count > 1)
        be_lines_draw(&gpu_times, section, "time-gpu",
                      "The time for that sum, with the data already on the GPU");
}
