#include "report/html/explorer.h"

#include "report/assets.h"
#include "report/section.h"
#include "stats/model.h"
#include "stats/pairs.h"

#include <stdlib.h>

static const char controls[] =
    "<section id=explorer hidden>\n<h2>Try it: who wins?</h2>\n<div class=controls>\n"
    "<label for=workload>Workload</label><select id=workload></select><span></span>\n"
    "<label for=pattern>Data</label><select id=pattern></select><span></span>\n"
    "<label for=size>Size</label><input id=size type=range min=0><output id=size-text for=size "
    "aria-live=off></output>\n"
    "<label for=calls>Calls</label><input id=calls type=range min=0><output id=calls-text "
    "for=calls aria-live=off></output>\n"
    "</div>\n<p id=verdict class=question aria-live=polite></p>\n<div id=bars></div>\n"
    "<p class=note><i class=once></i> paid once, in a new process: starting threads, starting and "
    "ending CUDA, device memory "
    "<i class=fixed></i> each call's fitted overhead, beyond serial's <i class=work></i> the work. "
    "On fresh data, a call's time includes writing the input and reading the result. "
    "Bars are to scale, up to ten times the winner's. Every size was measured in this run, and "
    "each executor shows its best "
    "count.</p>\n</section>\n";

/* A cold process is the GPU with its one-off costs, and a profile's pick is one of the others. */
static bool is_offered(const be_measurement *m) {
    const be_executor *executor = be_executor_of(&m->config);
    return be_on_curve(m) && m->size && !executor->first_call && !executor->pick;
}

/* Serial has an intercept too, but that is the latency of one item's work. */
static double overhead_ns(const be_study *study, int number, be_model serial) {
    be_model own = {0};
    be_model_of_config(study, number, &own);
    return own.overhead_ns > serial.overhead_ns ? own.overhead_ns - serial.overhead_ns : 0;
}

/* Results of release 0.2 lack the first calls of another runtime's threads. */
static json_t *once_to_json(const be_measurement *m) {
    const double ns = be_phases_total(&m->one_off);
    return ns == 0 && be_config_has(&m->config, BE_FOREIGN_THREADS) ? json_null() : json_real(ns);
}

/* The types in explorer.js describe these keys. */
static json_t *configs_to_json(const be_study *study) {
    be_model serial = {0};
    be_model_of_config(study, 0, &serial);
    json_t *configs = json_array();
    for (int number = 0; number < BE_MAX_CONFIGS; number++) {
        json_t *points = json_array();
        const be_measurement *last = NULL;
        BE_EACH_MEASUREMENT(m, study) {
            if (m->number != number || !is_offered(m))
                continue;
            last = m;
            json_array_append_new(points,
                                  json_pack("[I fo b]", (json_int_t)m->size, be_paired_ns(study, m),
                                            once_to_json(m), be_is_disturbed(&m->samples)));
        }
        if (last)
            json_array_append_new(
                configs,
                json_pack("{ss so ss sb sf sO}", "label", last->label, "family",
                          json_sprintf("%s %s", last->config.executor, last->config.memory),
                          "colour", be_colour_of(&last->config), "resident",
                          be_config_is_resident(&last->config), "overhead",
                          overhead_ns(study, number, serial), "points", points));
        json_decref(points);
    }
    return configs;
}

json_t *be_explorer_sweeps(const be_results *results) {
    json_t *sweeps = json_array();
    BE_EACH_STUDY(study, results) {
        json_t *patterns = json_object();
        BE_EACH_PATTERN(pattern, study) {
            json_t *configs =
                strcmp(study->kind, BE_SWEEP_KIND) == 0 ? configs_to_json(pattern) : NULL;
            if (json_array_size(configs) > 1)
                json_object_set(patterns,
                                pattern == study ? be_case_of(pattern->measurements) : "fresh",
                                configs);
            json_decref(configs);
        }
        if (json_object_size(patterns))
            json_array_append_new(sweeps, json_pack("{ss ss sf sO}", "name", study->name, "items",
                                                    study->items, "margin", BE_NO_WORSE_MARGIN,
                                                    "patterns", patterns));
        json_decref(patterns);
    }
    return sweeps;
}

void be_write_explorer(FILE *out, const json_t *sweeps) {
    char *text =
        json_array_size(sweeps) ? json_dumps(sweeps, JSON_COMPACT | JSON_REAL_PRECISION(4)) : NULL;
    if (!text)
        return;
    fprintf(out, "%s<script id=sweeps type=application/json>", controls);
    /* Without a <, no label can end the element. */
    for (const char *at = text; *at; at++)
        fprintf(out, *at == '<' ? "\\u%04x" : "%c", *at);
    fprintf(out, "</script>\n<script type=module>\n%s</script>\n", be_explorer_js);
    free(text);
}
