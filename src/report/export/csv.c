#include "report/export/exports.h"

/* Keys of a measurement's JSON, which are the columns' names too. */
static const char *const common_keys[] = {"group", "label",   "executor", "threads",  "streams",
                                          "pin",   "binding", "memory",   "chunk",    "wait",
                                          "size",  "stage",   "race",     "verified", "batch"};
static const char *const summary_keys[] = {"median_ns",   "low_ns",       "high_ns", "cpu_ns",
                                           "input_bytes", "output_bytes", "stop"};

static const char *const last_keys[] = {"launch",         "callers", "calls_per_s",
                                        "call_median_ns", "p99_ns",  "max_connections"};

void be_write_csv_text(FILE *out, const char *text) {
    const char first = text[strspn(text, " ")];
    fputs(first && strchr("=+-@\t\r", first) ? "\"'" : "\"", out);
    for (; *text; text++)
        fprintf(out, *text == '"' ? "\"%c" : "%c", *text);
    fputc('"', out);
}

static int digits_for(const json_t *measurement) {
    return json_object_get(measurement, "metric") ? 15 : 7;
}

static void write_cells(FILE *out, const json_t *json, const char *const *keys, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const json_t *value = json_object_get(json, keys[i]);
        fputc(',', out);
        if (!json)
            fputs(keys[i], out);
        else if (json_is_string(value))
            be_write_csv_text(out, json_string_value(value));
        else if (json_is_boolean(value))
            fputs(json_is_true(value) ? "TRUE" : "FALSE", out);
        else if (json_is_number(value))
            fprintf(out, json_is_integer(value) ? "%.*f" : "%.*g",
                    json_is_integer(value) ? 0 : digits_for(json), json_number_value(value));
    }
}

/* A call's phases have a column each. */
static void write_phases(FILE *out, const be_phases *phases) {
    for (be_phase phase = 0; phase < BE_PHASE_TOPOLOGY; phase++) {
        fputc(',', out);
        if (!phases)
            fprintf(out, "%s_ns", be_phase_names[phase]);
        else if (phases->ns[phase] > 0)
            fprintf(out, "%.7g", phases->ns[phase]);
    }
}

static void write_rows(FILE *out, const char *host, const be_study *study, const be_measurement *m,
                       bool samples) {
    json_t *json = be_measurement_to_json(m);
    for (size_t row = 0; json && row < (samples ? m->samples.count : 1); row++) {
        be_write_csv_text(out, study->name);
        write_cells(out, json, common_keys, BE_COUNT(common_keys));
        if (samples) {
            fprintf(out, ",%zu,%.*g,%s,%u", row + 1, digits_for(json),
                    be_value_of(m->samples.sense, m->samples.ns[row]),
                    m->samples.flagged[row] ? "TRUE" : "FALSE", m->samples.process[row]);
        } else {
            write_cells(out, json, summary_keys, BE_COUNT(summary_keys));
            write_phases(out, &m->phases);
            fprintf(out, ",%.7g,%zu,%zu,%u", be_phases_total(&m->one_off), m->samples.count,
                    be_flagged_count(&m->samples), be_process_count(&m->samples));
            write_cells(out, json, last_keys, BE_COUNT(last_keys));
        }
        fputc(',', out);
        be_write_csv_text(out, host);
        write_cells(out, json, (const char *[]){"metric"}, m->samples.sense != BE_TIME);
        fputc('\n', out);
    }
    json_decref(json);
}

/* Scripts may count on `host` being the last column, so only results with a metric get one more. */
static bool has_metric(const be_results *results) {
    BE_EACH_STUDY(study, results) {
        if (study->count && study->measurements->samples.sense != BE_TIME)
            return true;
    }
    return false;
}

void be_write_csv(const be_results *results, bool samples, FILE *out) {
    fputs("experiment", out);
    write_cells(out, NULL, common_keys, BE_COUNT(common_keys));
    if (!samples) {
        write_cells(out, NULL, summary_keys, BE_COUNT(summary_keys));
        write_phases(out, NULL);
    }
    fputs(samples ? ",round,time_ns,flagged,process"
                  : ",one_off_ns,samples,flagged_samples,processes",
          out);
    write_cells(out, NULL, last_keys, samples ? 0 : BE_COUNT(last_keys));
    fputs(has_metric(results) ? ",host,metric\n" : ",host\n", out);
    const char *host = be_json_string_at(json_object_get(results->header, "machine"), "host");
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            BE_EACH_MEASUREMENT(m, pattern) {
                write_rows(out, host, pattern, m, samples);
            }
        }
    }
}
