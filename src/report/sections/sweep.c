#include "report/sections/sweep.h"

#include "report/sections/answers.h"
#include "report/sections/callers.h"

#include "report/sections/phases.h"
#include "report/sections/sweep_plots.h"
#include "report/sections/verdicts.h"
#include "stats/model.h"

#include <math.h>

static void tabulate_models(be_section *section) {
    json_t *rows = NULL;
    for (int number = 0; number < BE_MAX_CONFIGS; number++) {
        be_model model;
        if (!be_model_of_config(section->study, number, &model))
            continue;
        if (!rows)
            rows = be_table(section,
                            section->is_fresh ? "Fresh, fitted as overhead + size / rate"
                                              : "Fitted as overhead + size / rate",
                            "config\toverhead\trate\ttypical error\tworst error");
        be_row(rows, "%s\t%s\t%s%s\t%.0f%%\t%.0f%%",
               be_first_of_config(section->study, number)->label,
               be_format_ns(model.overhead_ns).text,
               model.item_ns > 0 ? be_format_count(1e9 / model.item_ns).text : "no growth",
               model.item_ns > 0 ? "/s" : "", 100 * model.typical_error, 100 * model.worst_error);
    }
}

static json_t *sweep_to_json(const be_study *study, const be_judgements *judgements) {
    json_t *models = json_array(), *measurements = json_array();
    for (int number = 0; number < BE_MAX_CONFIGS; number++) {
        be_model model;
        if (be_model_of_config(study, number, &model))
            json_array_append_new(models,
                                  json_pack("{ss sf so sf sf}", "label",
                                            be_first_of_config(study, number)->label, "overhead_ns",
                                            model.overhead_ns, "items_per_s",
                                            be_json_number(1e9 / model.item_ns), "typical_error",
                                            model.typical_error, "worst_error", model.worst_error));
    }
    BE_EACH_MEASUREMENT(m, study) {
        json_t *json = be_measurement_to_json(m);
        json_object_del(json, "samples_ns");
        json_object_del(json, "sample_processes");
        json_object_del(json, "cycles_ns");
        json_object_del(json, "effort_ns");
        json_array_append_new(measurements, json);
    }
    json_t *verdicts = be_verdicts_to_json(judgements), *verdict;
    BE_JSON_EACH(verdict, verdicts) {
        json_object_set_new(verdict, "callers",
                            json_integer(BE_MAX(1, study->measurements->callers)));
    }
    return json_pack("{ss so so so}", "workload", study->name, "break_even", verdicts, "models",
                     models, "measurements", measurements);
}

static void tell_two_speeds(be_section *section) {
    for (int number = 0; number < BE_MAX_CONFIGS; number++) {
        const be_measurement *first = NULL;
        unsigned sizes = 0;
        BE_EACH_MEASUREMENT(m, section->study) {
            if (m->number == number && be_on_curve(m) && *be_format_speeds(&m->samples).text &&
                sizes++ == 0)
                first = m;
        }
        if (first)
            be_remark(section, "%s has two speeds at %s%s: %s", first->label,
                      sizes == 1 ? "" : be_textf("%u sizes, such as ", sizes).text,
                      be_format_items(first->size, section->study->items).text,
                      be_format_speeds(&first->samples).text);
    }
}

static void tell_of_callers(be_section *section) {
    const be_measurement *most = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (be_shares_queues(m) && !section->is_fresh &&
            be_first_of_config(section->study, m->number) == m)
            be_remark(section,
                      "%s has more streams than the GPU has queues (%u), which "
                      "CUDA_DEVICE_MAX_CONNECTIONS sets",
                      m->label, m->queues);
        if (m->callers && be_on_curve(m) && !be_config_is_resident(&m->config) &&
            (!most || m->size > most->size ||
             (m->size == most->size && m->time.median < most->time.median)))
            most = m;
    }
    if (most)
        be_remark(section, "with %s at %s %s, %s makes the most calls: %s a second, 99%% within %s",
                  be_callers_text(most->callers).text, be_format_count((double)most->size).text,
                  section->study->items, most->label, be_format_count(be_calls_per_s(most)).text,
                  be_format_ns(most->call_p99_ns).text);
}

void be_present_sweep(be_section *section) {
    be_judgements judgements;
    be_judge(section->study, &judgements);
    be_present_verdicts(&judgements, section);
    be_note_answers(&judgements, section);
    be_plot_sweep(&judgements, section, false);
    tabulate_models(section);
    tell_two_speeds(section);
    tell_of_callers(section);
    if (!section->is_fresh) {
        be_plot_phases(section);
        be_tabulate_phases(section);
    }
    if (!section->canvas->no_json)
        json_object_update_new(section->findings, sweep_to_json(section->study, &judgements));
}
