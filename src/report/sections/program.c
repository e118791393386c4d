#include "report/sections/program.h"

#include "report/sections/program_figures.h"
#include "report/sections/program_knobs.h"
#include "report/sections/program_regions.h"
#include "report/sections/program_scaling.h"
#include "report/sections/program_sizes.h"
#include "report/sections/program_warnings.h"
#include "stats/winner.h"

#include <stdlib.h>

enum { MOST_ROWS = 15 };

static json_t *measurement_to_json(const be_study *study, const be_measurement *m) {
    json_t *json =
        json_pack("{si si}", "threads", (int)m->config.threads, "streams", (int)m->config.streams);
    json_object_update_new(json, be_figure_to_json(m));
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

static void tabulate(be_section *section, const be_measurement *winner, bool advises) {
    const be_study *study = section->study;
    const bool knobs = be_space_has_knobs(be_program_space(study));
    listing all = {0};
    size_t runs = 0;
    BE_EACH_MEASUREMENT(m, study) {
        runs += m->race < BE_FIRST_SIZE_RACE ? m->samples.count : 0;
        if (all.count < BE_MOST_COMBINATIONS && be_is_best_evidence(study, m))
            all.at[all.count++] = m;
    }
    qsort(all.at, all.count, sizeof *all.at, knobs ? by_merit : by_counts);
    json_t *rows = be_table(
               section,
               knobs ? be_textf("%s %zu combinations, from %zu runs%s",
                                all.count > MOST_ROWS ? be_textf("The best %d of", MOST_ROWS).text
                                                      : "All",
                                all.count, runs, all.count > MOST_ROWS ? "; --json lists all" : "")
                           .text
               : be_has_metric(study) ? "The command's metric"
                                      : "The command's time",
               be_textf("with\tmedian (95%% interval)\t%s\truns%s",
                        knobs ? "against the winner" : "speed-up",
                        be_has_metric(study) ? "" : "\tCPU-seconds")
                   .text),
           *list = json_array();
    for (size_t i = 0; i < all.count; i++) {
        const be_measurement *m = all.at[i];
        const be_text ratio =
            knobs ? be_ratio_text(m->samples.sense, m->level_ns, winner->level_ns)
                  : be_ratio_text(m->samples.sense, all.at[0]->level_ns, m->level_ns);
        if (!knobs || i < MOST_ROWS)
            be_row(rows, "%s\t%s\t%s\t%zu\t%s%s", m->label, be_figure_text(m).text, ratio.text,
                   m->samples.count, be_has_metric(study) ? "" : be_format_ns(be_cpu_ns(m)).text,
                   advises && m == winner ? "  ← use this" : "");
        json_array_append_new(list, measurement_to_json(study, m));
    }
    json_object_update_new(section->findings,
                           json_pack("{so sI}", "measurements", list, "runs", (json_int_t)runs));
}

static be_text grounds(const be_study *study, const be_measurement *best) {
    if (!be_space_has_knobs(be_program_space(study)))
        return (be_text){"the fewest within 5% of the best"};
    if (best->race == BE_CONFIRMING_RACE)
        return be_textf("confirmed on %zu new runs", best->samples.count);
    return be_has_fact(study, "set_up") && study->finished
               ? be_textf("the best on %zu runs", best->samples.count)
               : (be_text){"which is not yet confirmed"};
}

/* The thread count is the first knob. */
static void advise(be_section *section, const be_measurement *best, bool on_threads) {
    const be_study *study = section->study;
    const json_t *space = be_program_space(study);
    const char *line = be_json_string_at(study->facts, "best_command"),
               *others = strstr(best->label, ", ");
    be_headline(section, "use %s, %s: %s", on_threads || !others ? best->label : others + 2,
                grounds(study, best).text, be_figure_text(best).text);
    if (*line)
        be_give_command(section, line);
    json_object_update_new(section->findings,
                           json_pack("{so si so? ss?}", "threads",
                                     be_json_size(best->config.threads), "streams",
                                     (int)best->config.streams, "best",
                                     space ? be_space_values(space, (size_t)best->number) : NULL,
                                     "best_command", *line ? line : NULL));
    be_warn_of_output(section, best);
    if (be_space_has_knobs(space))
        be_present_knobs(section, best);
}

static void say_threads_are_ignored(be_section *section) {
    be_headline(
        section,
        "%sthe thread count changes nothing, not even how many CPUs are busy, so the command "
        "seems to ignore it and no count is advised%s",
        be_space_has_knobs(be_program_space(section->study)) ? "with these knobs " : "",
        strstr(section->study->command, "{" BE_THREADS_KNOB "}")
            ? ""
            : ". If it takes its count as an option, write {threads} there");
    json_t *findings = section->findings;
    if (!json_is_object(json_object_get(findings, "best")))
        json_object_set_new(findings, "best", json_object());
    json_object_set_new(json_object_get(findings, "best"), BE_THREADS_KNOB, json_null());
    json_object_set_new(findings, "threads", json_null());
}

void be_present_program(be_section *section) {
    const be_study *study = section->study;
    const json_t *space = be_program_space(study);
    const be_measurement *best = be_winner(study);
    section->question =
        be_textf(be_space_has_knobs(space) ? "Which settings suit this command?"
                                           : "How many threads does this command need?");
    json_object_update_new(section->findings,
                           json_pack("{sn sn sn sn sn sn}", "threads", "streams", "best",
                                     "best_command", "serial_fraction", "fit_worst_error"));
    if (!best)
        return;
    section->recommends = section->has_all_times = true;
    if (be_study_is_spoilt(study)) {
        be_headline(section, "there is no advice, since the tuning failed");
        return;
    }
    const bool calm = !be_is_withheld(study, best),
               ignored = calm && be_ignores_threads(study, space, best),
               advises = calm && (!ignored || be_space_count(space) > be_knob_count(space, 0));
    tabulate(section, best, advises);
    if (advises)
        advise(section, best, !ignored);
    if (ignored)
        say_threads_are_ignored(section);
    section->withheld = !calm;
    json_object_set_new(section->findings, "ignores_threads", json_boolean(ignored));
    be_present_program_sizes(section);
    be_present_regions(section, best, calm);
    be_plot_scaling(section, best, calm && !ignored);
    be_warn_of_runs(section);
    section->table_is_answer = true;
    section->more_answers = json_array_size(section->tables) - 1;
}
