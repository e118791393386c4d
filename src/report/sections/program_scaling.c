#include "report/sections/program_scaling.h"

#include "base/parse.h"
#include "report/plot/lines.h"
#include "report/sections/program_figures.h"
#include "runtime/label.h"
#include "stats/model.h"
#include "stats/winner.h"

static const double worst_fit = 0.15;

static bool is_drawn(const be_study *study, const be_measurement *m, const be_measurement *winner) {
    return be_is_best_evidence(study, m) && be_has_knobs_of(be_program_space(study), m, winner);
}

/* Amdahl's law is the cost model in 1 / threads: a serial part, and one that the threads divide.
 * It says nothing where threads lose, or of a metric that is not positive. Two counts always fit.
 */
static void fit_amdahl(be_section *section, const be_measurement *winner, be_lines *chart) {
    double inverses[BE_MAX_SAMPLES], times_ns[BE_MAX_SAMPLES];
    const be_sense sense = winner->samples.sense;
    const be_measurement *widest = winner;
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (is_drawn(section->study, m, winner) && m->config.streams == winner->config.streams &&
            count < BE_MAX_SAMPLES) {
            inverses[count] = 1.0 / m->config.threads;
            times_ns[count++] = m->time.median;
            widest = m->config.threads > widest->config.threads ? m : widest;
            if (be_value_of(sense, m->time.median) <= 0)
                return;
        }
    }
    if (count < 2)
        return;
    const be_model fit = be_model_fit(inverses, times_ns, count);
    const double serial = fit.overhead_ns / (fit.overhead_ns + fit.item_ns);
    json_object_update_new(section->findings, json_pack("{sf sf}", "serial_fraction", serial,
                                                        "fit_worst_error", fit.worst_error));
    if (count < 3 || fit.worst_error > worst_fit || winner->config.threads == 1 ||
        be_outcome_of_medians(widest->time.median, winner->time.median) == BE_SLOWER)
        return;
    for (size_t i = 0; i < count; i++)
        be_lines_add(chart, "Amdahl's law, fitted", be_executor_auto.colour, 1 / inverses[i],
                     be_exactly(be_value_of(sense, fit.overhead_ns + fit.item_ns * inverses[i])));
    be_headline(section,
                "by Amdahl's law %.0f%% of its time on one thread does not shrink with more (the "
                "fit is off by up to %.0f%%)",
                100 * serial, 100 * fit.worst_error);
}

void be_plot_scaling(be_section *section, const be_measurement *winner, bool advises) {
    const be_study *study = section->study;
    const char *colour = be_executor_pool.colour;
    be_lines chart = {.x = {.label = "threads", .scale = BE_SCALE_DOUBLING},
                      .y = be_program_axis(study, BE_SCALE_LINEAR)};
    /* They were recorded in the shuffled order of the first round. */
    for (unsigned streams = 0; streams <= BE_MAX_STREAMS; streams++) {
        BE_EACH_MEASUREMENT(m, study) {
            if (m->config.streams == streams && is_drawn(study, m, winner))
                be_lines_add(&chart,
                             streams
                                 ? be_textf("%u stream%s", streams, streams == 1 ? "" : "s").text
                                 : "measured",
                             colour, m->config.threads, be_samples_figure(&m->samples));
        }
    }
    if (advises && chart.series_count) {
        fit_amdahl(section, winner, &chart);
        be_lines_mark(
            &chart, (be_mark){.label = be_textf(
                                  "use %s", be_config_label(&winner->config, BE_LABEL_SHORT).text),
                              .colour = colour,
                              .x = be_exactly(winner->config.threads),
                              .y = be_samples_figure(&winner->samples).median});
    }
    be_lines_draw(&chart, section, "scaling",
                  be_has_metric(study) ? "The command's metric against its threads"
                                       : "The command's time against its threads");
}
