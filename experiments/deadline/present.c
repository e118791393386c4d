#include "experiments/deadline/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "stats/model.h"

#include <math.h>

static const char *colour_of(int place) {
    return place == GPU ? be_executor_gpu_resident.colour : be_executor_serial.colour;
}

static void present_fit(be_section *section, int place, be_lines *chart) {
    double iterations[BE_COUNT(fit_iterations)], times_ns[BE_COUNT(fit_iterations)];
    const size_t count = calibration_of(section->study, place, iterations, times_ns);
    for (size_t i = 0; i < count; i++)
        be_lines_add(chart, place_names[place], colour_of(place), iterations[i],
                     be_exactly(times_ns[i]));
    if (count < 2)
        return;
    const be_model fit = be_model_fit(iterations, times_ns, count);
    be_remark(section, "on the %s a call takes %s, plus %s an iteration", place_names[place],
              be_format_ns(fit.overhead_ns).text, be_format_ns(fit.item_ns).text);
}

/* Returns the largest of the budgets' median misses, in percent; NaN if there is none. */
static double present_misses(const be_section *section, int place, int method, be_lines *chart,
                             json_t *rows) {
    static const char *const colours[METHODS] = {BE_WINE, BE_INDIGO, BE_TEAL};
    double worst = NAN;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (strcmp(m->group, place_names[place]) != 0 ||
            strcmp(m->label, method_names[method]) != 0 || !m->size)
            continue;
        double misses[BE_MAX_SAMPLES];
        for (size_t i = 0; i < m->samples.count; i++)
            misses[i] = 100 * fabs(m->samples.ns[i] / (double)m->size - 1);
        const be_interval miss = be_median(misses, m->samples.count);
        worst = fmax(worst, miss.median);
        be_lines_add(chart, m->label, colours[method], (double)m->size, be_at_least(miss, 0.001));
        be_row(rows, "%s\t%s\t%s\t%s\t%s%%", m->group, m->label, be_format_ns((double)m->size).text,
               be_format_time(m->time).text, be_format_number(miss.median).text);
    }
    return worst;
}

static be_text budgets_tried(const be_study *study, int place) {
    uint64_t least = UINT64_MAX, most = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (strcmp(m->group, place_names[place]) == 0 &&
            strcmp(m->label, method_names[METHODS - 1]) == 0)
            least = BE_MIN(least, m->size), most = BE_MAX(most, m->size);
    }
    return least == most ? be_textf("a budget of %s", be_format_ns((double)most).text)
                         : be_textf("budgets of %s to %s", be_format_ns((double)least).text,
                                    be_format_ns((double)most).text);
}

void be_present_deadline(be_section *section) {
    json_t *rows = be_table(section, "The calls",
                            "place\tmethod\tbudget\tmedian (95% interval)\ttypical miss");
    section->has_all_times = true;
    be_lines fits = {.x = {.label = "iterations"},
                     .y = {.label = "time for one call", .unit = BE_UNIT_NS}};
    for (int place = 0; place < PLACES; place++) {
        be_lines misses = {.x = {.label = "budget", .unit = BE_UNIT_NS},
                           .y = {.label = "a call's miss, either way", .unit = BE_UNIT_PERCENT},
                           .level = 2};
        double worst[METHODS];
        for (int method = 0; method < METHODS; method++)
            worst[method] = present_misses(section, place, method, &misses, rows);
        if (isfinite(worst[SCALED] + worst[FITTED] + worst[CLOCKED]))
            be_headline(
                section,
                "on the %s, the median call misses %s by up to %s%% with a "
                "refined fit, %s%% by watching a clock, and %s%% if scaled from one short call",
                place_names[place], budgets_tried(section->study, place).text,
                be_format_number(worst[FITTED]).text, be_format_number(worst[CLOCKED]).text,
                be_format_number(worst[SCALED]).text);
        present_fit(section, place, &fits);
        be_lines_draw(&misses, section, place == GPU ? "miss-gpu" : "miss",
                      be_textf("How far a call on the %s misses its budget; the line marks 2%%",
                               place_names[place])
                          .text);
    }
    be_lines_draw(&fits, section, "fit", "The calibration: time against iterations");
}
