#include "records/measurement.h"

#include "base/parse.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const be_phase_names[BE_PHASES] = {
    [BE_PHASE_CREATE] = "create",     [BE_PHASE_WAKE] = "wake",
    [BE_PHASE_COMPUTE] = "compute",   [BE_PHASE_JOIN] = "join",
    [BE_PHASE_STARTUP] = "startup",   [BE_PHASE_ALLOCATE] = "allocate",
    [BE_PHASE_LOCK] = "pin",          [BE_PHASE_COPY_IN] = "copy_in",
    [BE_PHASE_KERNEL] = "kernel",     [BE_PHASE_COPY_OUT] = "copy_out",
    [BE_PHASE_TEARDOWN] = "teardown", [BE_PHASE_TOPOLOGY] = "topology",
};

static const char *const stage_names[BE_STAGES] = {
    [BE_STAGE_GRID] = "grid", [BE_STAGE_REFINE] = "refine", [BE_STAGE_CONFIRM] = "confirm"};

static const double longest_ns = 1e15;

bool be_same_measurement(const be_measurement *a, const be_measurement *b) {
    return a->race == b->race && a->number == b->number && a->size == b->size &&
           strcmp(a->label, b->label) == 0 && strcmp(a->group, b->group) == 0;
}

const char **be_measurement_text(be_measurement *m, size_t index) {
    const char **const texts[BE_MEASUREMENT_TEXTS] = {
        &m->label, &m->group, &m->picked, &m->runtime, &m->shortcut, &m->config.executor};
    return texts[index];
}

double be_copy_gb_per_s(const be_measurement *measurement, be_phase phase) {
    const uint64_t bytes =
        phase == BE_PHASE_COPY_IN ? measurement->input_bytes : measurement->output_bytes;
    const double ns = measurement->phases.ns[phase];
    return bytes && ns > 0 ? (double)bytes / ns : NAN;
}

static json_t *phases_to_json(const be_phases *phases) {
    json_t *object = json_object();
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        if (phases->ns[phase] > 0)
            json_object_set_new(object, be_phase_names[phase], json_real(phases->ns[phase]));
    return object;
}

json_t *be_measurement_to_json(const be_measurement *m) {
    json_t *json = json_pack("{so so sI}", "label", be_json_text(m->label), "group",
                             be_json_text(m->group ? m->group : ""), "size", (json_int_t)m->size);
    json_object_update_new(json, be_config_to_json(&m->config));
    if (m->chunk_used > m->config.chunk)
        json_object_update_new(json, json_pack("{sI sI}", "chunk", (json_int_t)m->chunk_used,
                                               "requested_chunk", (json_int_t)m->config.chunk));
    json_object_update_new(
        json, json_pack("{ss sb si si ss si sb sI sI so so}", "binding",
                        m->placed ? "pinned" : "unpinned", "verified", m->verified, "race", m->race,
                        "entrant", m->number, "stage", stage_names[m->stage], "challenger",
                        m->serves.challenger, "against_best_cpu", m->serves.best_cpu, "input_bytes",
                        (json_int_t)m->input_bytes, "output_bytes", (json_int_t)m->output_bytes,
                        "phases_ns", phases_to_json(&m->phases), "one_off_ns",
                        phases_to_json(&m->one_off)));
    if (m->picked && *m->picked)
        json_object_set_new(json, "picked", be_json_text(m->picked));
    if (m->shortcut && *m->shortcut)
        json_object_set_new(json, "shortcut", be_json_text(m->shortcut));
    if (m->runtime && *m->runtime)
        json_object_set_new(json, "runtime", be_json_text(m->runtime));
    if (m->shared)
        json_object_set_new(json, "gpu_share", be_json_number(m->gpu_share));
    if (m->queues)
        json_object_update_new(json, json_pack("{si sb}", "max_connections", (int)m->queues,
                                               "shares_queues", be_shares_queues(m)));
    if (m->gap_ns > 0)
        json_object_set_new(json, "gap_ns", json_real(m->gap_ns));
    if (m->callers)
        json_object_update_new(json,
                               json_pack("{si sf sf}", "callers", (int)m->callers, "call_median_ns",
                                         m->call_median_ns, "p99_ns", m->call_p99_ns));
    if (m->output)
        json_object_update_new(json,
                               json_pack("{so sb}", "output",
                                         json_sprintf("%016llx", (unsigned long long)m->output),
                                         "output_varies", m->output_varies));
    if (m->effort.own_ns > 0)
        json_object_set_new(json, "effort_ns",
                            json_pack("[ffff]", m->effort.own_ns, m->effort.setup_ns,
                                      m->first_effort.own_ns, m->first_effort.setup_ns));
    json_object_update_new(json, be_samples_to_json(&m->samples));
    if (m->callers || m->config.executor)
        json_object_set_new(json, "calls_per_s",
                            be_json_number(be_rate_of(m, be_json_number_at(json, "median_ns"))));
    return json;
}

static double bounded(double ns) {
    return fmin(fmax(ns, 0), longest_ns);
}

static double time_at(const json_t *object, const char *key) {
    return bounded(be_json_number_at(object, key));
}

static be_phases phases_from_json(const json_t *object) {
    be_phases phases;
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        phases.ns[phase] = time_at(object, be_phase_names[phase]);
    return phases;
}

static be_effort effort_at(const json_t *json, size_t index) {
    const json_t *times = json_object_get(json, "effort_ns");
    return (be_effort){bounded(json_number_value(json_array_get(times, index))),
                       bounded(json_number_value(json_array_get(times, index + 1)))};
}

static be_status place_from_json(json_t *json, be_measurement *m, be_error *error) {
    uint64_t race, number, challenger;
    unsigned stage;
    BE_TRY(be_json_count(json, "race", INT_MAX, &race, error));
    BE_TRY(be_json_count(json, "entrant", INT16_MAX, &number, error));
    BE_TRY(be_json_count(json, "challenger", INT16_MAX, &challenger, error));
    BE_TRY(be_json_word(json, "stage", stage_names, BE_STAGES, &stage, error));
    m->race = (int)race;
    m->number = (int)number;
    m->stage = stage;
    m->serves = (be_pair){.challenger = (int)challenger,
                          .best_cpu = json_is_true(json_object_get(json, "against_best_cpu"))};
    return BE_OK;
}

be_status be_measurement_from_json(json_t *json, be_measurement *m, be_error *error) {
    *m = (be_measurement){.label = be_json_string_at(json, "label"),
                          .group = be_json_string_at(json, "group"),
                          .placed = strcmp(be_json_string_at(json, "binding"), "pinned") == 0,
                          .picked = be_json_string_at(json, "picked"),
                          .runtime = be_json_string_at(json, "runtime"),
                          .shortcut = be_json_string_at(json, "shortcut"),
                          .shared = json_object_get(json, "gpu_share") != NULL,
                          .gpu_share = fmin(fmax(be_json_number_at(json, "gpu_share"), 0), 1),
                          .queues = (unsigned)fmin(time_at(json, "max_connections"), INT16_MAX),
                          .gap_ns = time_at(json, "gap_ns"),
                          .output = strtoull(be_json_string_at(json, "output"), NULL, 16),
                          .output_varies = json_is_true(json_object_get(json, "output_varies")),
                          .effort = effort_at(json, 0),
                          .first_effort = effort_at(json, 2),
                          .callers = (unsigned)fmin(time_at(json, "callers"), INT16_MAX),
                          .call_median_ns = time_at(json, "call_median_ns"),
                          .call_p99_ns = time_at(json, "p99_ns"),
                          .verified = json_is_true(json_object_get(json, "verified")),
                          .phases = phases_from_json(json_object_get(json, "phases_ns")),
                          .one_off = phases_from_json(json_object_get(json, "one_off_ns"))};
    BE_TRY(be_json_count(json, "size", BE_MAX_SIZE, &m->size, error));
    BE_TRY(be_json_count(json, "input_bytes", INT64_MAX, &m->input_bytes, error));
    BE_TRY(be_json_count(json, "output_bytes", INT64_MAX, &m->output_bytes, error));
    BE_TRY(be_config_from_json(json, &m->config, error));
    m->chunk_used = m->config.chunk;
    if (json_object_get(json, "requested_chunk"))
        BE_TRY(be_json_count(json, "requested_chunk", m->chunk_used, &m->config.chunk, error));
    BE_TRY(place_from_json(json, m, error));
    BE_TRY(be_samples_from_json(json, &m->samples, error));
    m->time = be_samples_time(&m->samples);
    m->level_ns = m->time.median;
    return BE_OK;
}
