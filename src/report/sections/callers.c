#include "report/sections/callers.h"

#include "base/parse.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "runtime/label.h"
#include "stats/pairs.h"

const char *const be_aims[] = {"throughput", "latency", NULL};

be_best be_best_of_option(const be_tuning *tuning, uint64_t size, const be_option *option) {
    const be_pattern pattern = tuning->key.pattern;
    return (be_best){size,
                     be_callers_of(pattern),
                     &option->curve->config,
                     option->call_ns,
                     be_curve_cost(option->curve, size).p99_ns,
                     1e9 * be_callers_of(pattern) / (option->call_ns + pattern.gap_ns)};
}

json_t *be_best_to_json(const be_best *best) {
    json_t *json = json_pack("{sI si so sf sf so}", "size", (json_int_t)best->size, "callers",
                             (int)best->callers, "label",
                             be_json_text(be_config_label(best->config, BE_LABEL_FULL).text),
                             "calls_per_s", best->calls_per_s, "call_ns", best->call_ns, "p99_ns",
                             be_json_number(best->p99_ns > 0 ? best->p99_ns : NAN));
    json_object_update_new(json, be_config_to_json(best->config));
    return json;
}

static bool is_offered(const be_measurement *m) {
    return m->callers && m->config.executor && be_on_curve(m) && !be_is_disturbed(&m->samples) &&
           be_runs_on_host_data(be_executor_of(&m->config));
}

void be_bests_of_study(const be_study *study, json_t *bests) {
    BE_EACH_MEASUREMENT(first, study) {
        be_timing timings[BE_MAX_CONFIGS];
        size_t count = 0;
        BE_EACH_MEASUREMENT(m, study) {
            if (m->race == first->race && is_offered(m) && count < BE_MAX_CONFIGS)
                timings[count++] = (be_timing){&m->config, m->level_ns, m};
        }
        if (!count || timings->measured != first)
            continue;
        const be_measurement *m = timings[be_recommend(timings, count)].measured;
        json_array_append_new(
            bests, be_best_to_json(&(be_best){m->size, m->callers, &m->config, m->time.median,
                                              m->call_p99_ns, be_calls_per_s(m)}));
    }
}

void be_bests_of_tuning(const be_tuning *tuning, json_t *bests) {
    for (uint64_t size = 1; tuning && size <= be_tuning_largest(tuning); size *= 10) {
        be_advice advice;
        if (!be_tuning_covers(tuning, size) ||
            be_advise(tuning, NULL, (be_question){.size = size}, &advice, &(be_error){""}) != BE_OK)
            continue;
        const be_best best = be_best_of_option(tuning, size, &advice.chosen);
        json_array_append_new(bests, be_best_to_json(&best));
    }
}

json_t *be_choose_callers(const json_t *bests, uint64_t size) {
    json_t *chosen = json_object(), *best;
    double periods[] = {INFINITY, INFINITY};
    BE_JSON_EACH(best, bests) {
        const double own[] = {1 / be_json_number_at(best, "calls_per_s"),
                              be_json_number_at(best, "call_ns")};
        for (size_t aim = 0; be_json_number_at(best, "size") == (double)size && aim < BE_COUNT(own);
             aim++) {
            if (be_outcome_of_medians(own[aim], periods[aim]) == BE_FASTER) {
                periods[aim] = own[aim];
                json_object_set(chosen, be_aims[aim], best);
            }
        }
    }
    return chosen;
}

be_text be_callers_text(unsigned callers) {
    return be_textf("%u caller%s", callers, callers == 1 ? "" : "s");
}

static unsigned callers_in(const json_t *best) {
    return (unsigned)fmin(fmax(be_json_number_at(best, "callers"), 1), BE_MOST_CALLERS);
}

be_text be_best_text(const json_t *best) {
    const double p99_ns = be_json_number_at(best, "p99_ns");
    return be_textf("%s, %.80s: %s calls/s, %s each%s%s", be_callers_text(callers_in(best)).text,
                    be_json_string_at(best, "label"),
                    be_format_count(be_json_number_at(best, "calls_per_s")).text,
                    be_format_ns(be_json_number_at(best, "call_ns")).text,
                    p99_ns > 0 ? ", p99 " : "", p99_ns > 0 ? be_format_ns(p99_ns).text : "");
}

static void plot(be_section *section, const json_t *bests, bool rate) {
    static const char *const colours[] = {BE_INDIGO, BE_TEAL, BE_OLIVE, BE_ROSE, BE_WINE, BE_GREY};
    be_lines chart = {.x = {.label = section->study->items},
                      .y = {.label = rate ? "calls a second, by all callers" : "time for one call",
                            .unit = rate ? BE_UNIT_COUNT : BE_UNIT_NS}};
    const json_t *best;
    BE_JSON_EACH(best, bests) {
        const double size = be_json_number_at(best, "size"),
                     y = be_json_number_at(best, rate ? "calls_per_s" : "call_ns");
        if (size >= 1 && y > 0)
            be_lines_add(&chart, be_callers_text(callers_in(best)).text,
                         colours[(size_t)log2(callers_in(best)) % BE_COUNT(colours)], size,
                         be_exactly(y));
    }
    be_lines_draw(&chart, section, be_aims[!rate],
                  rate ? "Throughput, with the best config for each count of callers"
                       : "Latency, with the best config for each count of callers");
}

/* Only sizes that every count has reached can be compared. */
json_t *be_tabulate_bests(be_section *section, const json_t *bests) {
    be_list counts = {0}, sizes = {0};
    const json_t *best;
    BE_JSON_EACH(best, bests) {
        be_list_add(&counts, callers_in(best));
        be_list_add(&sizes,
                    (uint64_t)fmin(fmax(be_json_number_at(best, "size"), 1), (double)BE_MAX_SIZE));
    }
    json_t *rows =
               be_table(section, "How many callers, and with what config each",
                        be_textf("%.40s\tfor throughput\tfor latency", section->study->items).text),
           *choices = json_array();
    for (const uint64_t *size = sizes.values; size < sizes.values + sizes.count; size++) {
        size_t found = 0;
        BE_JSON_EACH(best, bests) {
            found += be_json_number_at(best, "size") == (double)*size;
        }
        if (found < counts.count)
            continue;
        json_t *chosen = be_choose_callers(bests, *size);
        be_row(rows, "%s\t%s\t%s", be_format_count((double)*size).text,
               be_best_text(json_object_get(chosen, be_aims[0])).text,
               be_best_text(json_object_get(chosen, be_aims[1])).text);
        json_object_set_new(chosen, "size", json_integer((json_int_t)*size));
        json_array_append_new(choices, chosen);
    }

    return choices;
}

void be_present_callers(be_section *section) {
    section->question =
        be_textf("How many threads should call at once, and with what config each?");
    json_t *bests = json_object_get(section->study->facts, "bests"),
           *choices = be_tabulate_bests(section, bests);
    plot(section, bests, true);
    plot(section, bests, false);
    const json_t *last = json_array_get(choices, json_array_size(choices) - 1);
    if (!last)
        be_headline(section, "no size has undisturbed times for every count of callers");
    for (const char *const *aim = be_aims; last && *aim; aim++)
        be_headline(section, "for %s at %s %s, use %s", *aim,
                    be_format_count(be_json_number_at(last, "size")).text, section->study->items,
                    be_best_text(json_object_get(last, *aim)).text);
    json_object_update_new(section->findings,
                           json_pack("{ss ss so}", "name", section->study->name, "workload",
                                     section->study->name, "by_callers", choices));
    section->table_is_answer = section->recommends = true;
}
