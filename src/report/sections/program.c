#include "report/sections/program.h"

#include "base/parse.h"
#include "report/plot/lines.h"
#include "report/sections/program_figures.h"
#include "report/sections/program_knobs.h"
#include "report/sections/program_regions.h"
#include "report/sections/program_sizes.h"
#include "runtime/label.h"
#include "stats/model.h"
#include "stats/winner.h"

#include <stdlib.h>

enum { MOST_ROWS = 15 };

/* Whether it has the winner's knobs, whatever its counts. */
static bool is_kin(const be_study *study, const be_measurement *m, const be_measurement *winner) {
    const json_t *space = be_program_space(study);
    return m->race == BE_SEARCH_RACE && m->config.threads &&
           (!be_space_has_knobs(space) ||
            be_space_distance(space, (size_t)m->number, (size_t)winner->number) ==
                (size_t)(m->config.threads != winner->config.threads) +
                    (m->config.streams != winner->config.streams));
}

/* Amdahl's law is the cost model in 1 / threads: a serial part, and one that the threads divide. */
static void fit_amdahl(be_section *section, const be_measurement *winner, be_lines *chart) {
    double inverses[BE_MAX_SAMPLES], times_ns[BE_MAX_SAMPLES], busiest = 0;
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (is_kin(section->study, m, winner) && m->config.streams == winner->config.streams &&
            count < BE_MAX_SAMPLES) {
            inverses[count] = 1.0 / m->config.threads;
            times_ns[count++] = m->time.median;
            busiest = fmax(busiest, m->samples.busy_cpus);
        }
    }
    if (count < 2)
        return;
    const be_model fit = be_model_fit(inverses, times_ns, count);
    for (size_t i = 0; i < count; i++)
        be_lines_add(chart, "Amdahl's law, fitted", be_executor_auto.colour, 1 / inverses[i],
                     be_program_figure(section->study,
                                       be_exactly(fit.overhead_ns + fit.item_ns * inverses[i])));
    const double serial = fit.overhead_ns / (fit.overhead_ns + fit.item_ns);
    be_headline(section, "by Amdahl's law %.0f%% of it is serial (%s)", 100 * serial,
                count == 2
                    ? "from two counts, which cannot test the fit"
                    : be_textf("the fit is off by up to %.0f%%", 100 * fit.worst_error).text);
    if (serial > 0.9 && busiest > 0.5 && busiest < 1.1)
        be_remark(section, "it never used more than one CPU. If it takes its thread count as an "
                           "option, write {threads} there");
    json_object_update_new(section->findings, json_pack("{sf sf}", "serial_fraction", serial,
                                                        "fit_worst_error", fit.worst_error));
}

static void plot_scaling(be_section *section, const be_measurement *winner, bool advises) {
    const be_study *study = section->study;
    const char *colour = be_executor_pool.colour;
    be_lines chart = {.x = {.label = "threads", .scale = BE_SCALE_DOUBLING},
                      .y = be_program_axis(study, BE_SCALE_LINEAR)};
    /* They were recorded in the shuffled order of the first round. */
    for (int number = 0; number < BE_MAX_LIST * BE_MAX_STREAMS; number++) {
        const be_measurement *m = be_program_space(study)
                                      ? be_race_find(study, BE_SEARCH_RACE, number)
                                  : (size_t)number < study->count ? &study->measurements[number]
                                                                  : NULL;
        const unsigned streams = m ? m->config.streams : 0;
        if (m && is_kin(study, m, winner))
            be_lines_add(&chart,
                         streams ? be_textf("%u stream%s", streams, streams == 1 ? "" : "s").text
                                 : "measured",
                         colour, m->config.threads, be_program_figure(study, m->time));
    }
    if (advises && chart.series_count) {
        fit_amdahl(section, winner, &chart);
        be_lines_mark(
            &chart, (be_mark){.label = be_textf(
                                  "use %s", be_config_label(&winner->config, BE_LABEL_SHORT).text),
                              .colour = colour,
                              .x = be_exactly(winner->config.threads),
                              .y = be_program_figure(study, winner->time).median});
    }
    be_lines_draw(&chart, section, "scaling",
                  be_has_metric(study) ? "The command's metric against its threads"
                                       : "The command's time against its threads");
}

static json_t *measurement_to_json(const be_study *study, const be_measurement *m) {
    const be_interval figure = be_program_figure(study, m->time);
    const bool metric = be_has_metric(study);
    json_t *json = json_pack("{si si sf sf sf si}", "threads", (int)m->config.threads, "streams",
                             (int)m->config.streams, metric ? "median" : "median_ns", figure.median,
                             metric ? "low" : "low_ns", figure.low, metric ? "high" : "high_ns",
                             figure.high, "runs", (int)m->samples.count);
    if (be_program_space(study))
        json_object_set_new(json, "values",
                            be_space_values(be_program_space(study), (size_t)m->number));
    return json;
}

typedef struct listing {
    size_t count;
    const be_measurement *at[BE_MOST_COMBINATIONS];
} listing;

static int by_counts(const void *left, const void *right) {
    const be_measurement *a = *(const be_measurement *const *)left,
                         *b = *(const be_measurement *const *)right;
    return a->config.streams != b->config.streams ? (int)a->config.streams - (int)b->config.streams
                                                  : (int)a->config.threads - (int)b->config.threads;
}

static int by_merit(const void *left, const void *right) {
    const be_measurement *a = *(const be_measurement *const *)left,
                         *b = *(const be_measurement *const *)right;
    return a->race != b->race ? b->race - a->race
                              : (a->level_ns > b->level_ns) - (a->level_ns < b->level_ns);
}

/* Each combination once, by its fresh runs if it has any. */
static void tabulate(be_section *section, const be_measurement *winner, bool advises) {
    const be_study *study = section->study;
    const bool knobs = be_space_has_knobs(be_program_space(study));
    listing all = {0};
    size_t runs = 0;
    BE_EACH_MEASUREMENT(m, study) {
        runs += m->race < BE_FIRST_SIZE_RACE ? m->samples.count : 0;
        if (all.count < BE_MOST_COMBINATIONS &&
            (m->race == BE_CONFIRMING_RACE ||
             (m->race <= BE_SEARCH_RACE && !be_race_find(study, BE_CONFIRMING_RACE, m->number))))
            all.at[all.count++] = m;
    }
    qsort(all.at, all.count, sizeof *all.at, knobs ? by_merit : by_counts);
    json_t *rows = be_table(
               section,
               knobs ? be_textf("The best of %zu combinations, from %zu runs", all.count, runs).text
               : be_has_metric(study) ? "The command's metric"
                                      : "The command's time",
               be_textf("with\tmedian (95%% interval)\t%s\truns%s",
                        knobs ? "against the winner" : "speed-up",
                        be_has_metric(study) ? "" : "\tCPU-seconds")
                   .text),
           *list = json_array();
    for (size_t i = 0; i < all.count; i++) {
        const be_measurement *m = all.at[i];
        be_text figure = be_program_figure_text(study, m->time);
        if (m->samples.count < BE_MIN_SAMPLES)
            figure = be_textf("%.*s", (int)(strstr(figure.text, " (") - figure.text), figure.text);
        if (!knobs || i < MOST_ROWS)
            be_row(rows, "%s\t%s\t%s×\t%zu\t%s%s", m->label, figure.text,
                   be_format_number(knobs ? m->level_ns / winner->level_ns
                                          : all.at[0]->level_ns / m->level_ns)
                       .text,
                   m->samples.count, be_has_metric(study) ? "" : be_format_ns(be_cpu_ns(m)).text,
                   advises && m == winner ? "  ← use this" : "");
        json_array_append_new(list, measurement_to_json(study, m));
    }
    json_object_update_new(section->findings,
                           json_pack("{so sI}", "measurements", list, "runs", (json_int_t)runs));
}

static void remark_on_runs(be_section *section) {
    const be_study *study = section->study;
    const json_t *first = json_object_get(study->facts, "first_run");
    const be_measurement *later =
        first ? be_race_find(study, BE_SEARCH_RACE,
                             (int)json_integer_value(json_object_get(first, "entrant")))
              : NULL;
    const double first_ns = be_json_number_at(first, "figure");
    if (later && first_ns > 3 * later->time.high + (be_has_metric(study) ? 0 : 20e6))
        be_headline(section,
                    "warning: the first run was %s× as slow as those after it, which may have "
                    "found their work done. %s",
                    be_format_number(first_ns / later->time.median).text,
                    be_has_fact(study, "prepared")
                        ? "Does --prepare undo all of it?"
                        : "--prepare COMMAND resets things before each run");
    if (be_has_fact(study, "left_processes"))
        be_headline(section, "warning: it left processes running. They were ended with each run, "
                             "and what they had left to do is not in the time");
    if (json_is_false(json_object_get(study->facts, "has_input")))
        be_remark(section, "it got no standard input; --stdin FILE gives it some");
}

static void advise(be_section *section, const be_measurement *best) {
    const be_study *study = section->study;
    const json_t *space = be_program_space(study);
    const char *line = be_json_string_at(study->facts, "best_command");
    be_headline(section, "use %s, %s: %s", best->label,
                !be_space_has_knobs(space) ? "the fewest within 5% of the best"
                : best->race == BE_CONFIRMING_RACE
                    ? be_textf("confirmed on %zu fresh runs", best->samples.count).text
                    : "which is not yet confirmed",
                be_program_figure_text(study, best->time).text);
    if (*line)
        json_array_append_new(section->headlines, json_sprintf("run it as: %s", line));
    json_object_update_new(section->findings,
                           json_pack("{so si so? ss?}", "threads",
                                     be_json_size(best->config.threads), "streams",
                                     (int)best->config.streams, "best",
                                     space ? be_space_values(space, (size_t)best->number) : NULL,
                                     "best_command", *line ? line : NULL));
    if (be_space_has_knobs(space))
        be_present_knobs(section, best);
}

void be_present_program(be_section *section) {
    const be_study *study = section->study;
    const be_measurement *best = be_winner(study);
    section->question = be_textf(be_space_has_knobs(be_program_space(study))
                                     ? "Which settings suit this command?"
                                     : "How many threads does this command need?");
    json_object_update_new(section->findings,
                           json_pack("{sn sn sn}", "threads", "streams", "best"));
    if (!best)
        return;
    const bool advises = !be_is_disturbed(&best->samples) || be_has_fact(study, "allow_noise");
    section->recommends = section->has_all_times = true;
    tabulate(section, best, advises);
    if (advises)
        advise(section, best);
    else
        be_headline(section, BE_WITHHELD "; --allow-noise gives it anyway");
    plot_scaling(section, best, advises);
    be_present_program_sizes(section);
    be_present_regions(section);
    remark_on_runs(section);
    section->table_is_answer = true;
    section->more_answers = json_array_size(section->tables) - 1;
}
