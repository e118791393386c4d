#include "report/plot/lines.h"
#include "report/sections/tuning.h"
#include "stats/regret.h"

#include <math.h>

static const struct {
    const char *name, *key, *time_key;
    const be_executor *executor;
} rules[] = {
    {"the profile", "profile", "chosen_ns", &be_executor_auto},
    {"always serial", "always_serial", "serial_ns", &be_executor_serial},
    {"always all threads", "always_all_threads", "threads_ns", &be_executor_pool},
    {"always GPU", "always_gpu", "gpu_ns", &be_executor_gpu},
};

/* The profile's line is drawn last, since the others often lie on it. */
static void chart_regrets(const json_t *rows, be_lines *chart) {
    for (size_t rule = BE_COUNT(rules); rule-- > 0;) {
        const json_t *row;
        BE_JSON_EACH(row, rows) {
            const double regret = be_ratio_in(row, rules[rule].time_key, "best_ns");
            if (regret > 0)
                be_lines_add(chart, rules[rule].name, rules[rule].executor->colour,
                             be_json_number_at(row, "size"), be_exactly(regret));
        }
    }
}

static void judge_rule(be_section *section, size_t rule, json_t *table, const be_lines *chart) {
    const be_regret regret =
        be_regret_of(json_object_get(section->study->facts, "check"), rules[rule].time_key);
    const double mean = regret.mean, worst = regret.worst;
    if (regret.count == 0)
        return;
    be_row(table, "%s\t%s\t%s", rules[rule].name, be_format_number(mean).text,
           be_format_number(worst).text);
    json_object_set_new(json_object_get(section->findings, "regret"), rules[rule].key,
                        json_pack("{sf sf}", "geometric_mean", mean, "worst", worst));
    if (rule == 0)
        be_headline(section,
                    "at %zu sizes from %s to %s that tuning never saw, the picks take %.3f× the "
                    "best time on average and %.2f× at worst",
                    regret.count, be_format_count(chart->x.min).text,
                    be_format_count(chart->x.max).text, mean, worst);
}

static void judge_predictions(be_section *section) {
    json_t *table = be_table(section, section->is_fresh ? "Each size, fresh" : "Each size",
                             "size\tchosen\tpredicted\tmeasured\tbest\tits time");
    double errors[BE_MAX_SAMPLES];
    size_t count = 0;
    const json_t *row;
    BE_JSON_EACH(row, json_object_get(section->study->facts, "check")) {
        be_row(
            table, "%s\t%s\t%s\t%s\t%s\t%s", be_format_count(be_json_number_at(row, "size")).text,
            be_json_string_at(row, "chosen"),
            be_format_ns(be_json_number_at(row, "predicted_ns")).text,
            be_format_ns(be_json_number_at(row, "chosen_ns")).text, be_json_string_at(row, "best"),
            be_format_ns(be_json_number_at(row, "best_ns")).text);
        const double ratio = be_ratio_in(row, "predicted_ns", "chosen_ns");
        if (ratio > 0 && count < BE_MAX_SAMPLES)
            errors[count++] = fabs(ratio - 1);
    }
    if (count == 0)
        return;
    const double typical = be_median(errors, count).median,
                 pick_ns = be_json_number_at(section->study->facts, "pick_ns");
    be_headline(section, "predicted times are off by %.1f%% in the median; a pick takes %s",
                100 * typical, be_format_ns(pick_ns).text);
    json_object_update_new(section->findings,
                           json_pack("{sf sf sO}", "median_prediction_error", typical, "pick_ns",
                                     pick_ns, "sizes",
                                     json_object_get(section->study->facts, "check")));
}

void be_present_check(be_section *section) {
    section->question =
        be_textf("How near the best are the profile's picks, at sizes that tuning never saw?");
    if (!json_object_get(section->study->facts, "check"))
        return;
    const be_text title =
        be_textf("%s: regret, the chosen time over the best time", section->study->name);
    json_t *table = be_table(section, title.text, "rule\tgeometric mean\tworst");
    be_lines chart = {.x = {.label = section->study->items},
                      .y = {.label = "regret", .unit = BE_UNIT_TIMES},
                      .level = 1};
    json_object_set_new(section->findings, "regret", json_object());
    chart_regrets(json_object_get(section->study->facts, "check"), &chart);
    for (size_t rule = 0; rule < BE_COUNT(rules); rule++)
        judge_rule(section, rule, table, &chart);
    be_lines_draw(&chart, section, "regret", title.text);
    judge_predictions(section);
    section->table_is_answer = true;
}
