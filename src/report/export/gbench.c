/* Google Benchmark's JSON, written row by row. */
#include "records/space.h"
#include "report/export/exports.h"
#include "runtime/label.h"
#include "stats/pairs.h"

/* Its compare.py takes a geometric mean over all repetitions together, so each benchmark must have
 * equally many. This is how many processes nearly every measurement has. */
enum { REPETITIONS = BE_MIN_SAMPLES };

typedef struct writer {
    FILE *out;
    char *name; /* as JSON, without the closing quote */
    const be_measurement *m;
    size_t family;
} writer;

/* Rows of one name count as repetitions, so the name must hold whatever sets a row apart. */
static be_path name_of(const be_study *study, const be_measurement *m) {
    const be_path name = be_pathf(
        "%s/%s%s%s", study->name, m->group, *m->group ? "/" : "",
        m->config.executor && m->size ? be_config_label(&m->config, BE_LABEL_PATH).text : m->label);
    return m->size ? be_pathf("%s/%llu", name.text, (unsigned long long)m->size) : name;
}

/* Its tools judge times alone, so a metric stands in for one, and a rate for the time of one thing.
 * This is its own inverse. */
static double as_time_ns(const be_samples *samples, double value) {
    return samples->sense == BE_HIGHER ? 1e9 / value : value;
}

/* Its tools divide by the CPU time, so the wall time stands in where none was measured. A metric is
 * also a counter, as it was printed. */
static void write_row(const writer *w, const char *aggregate, size_t index, double ns) {
    const be_samples *samples = &w->m->samples;
    const double cpu_ns = samples->sense == BE_TIME ? ns * samples->busy_cpus : 0;
    fprintf(w->out,
            "%s\n    {\"name\": %s%s%s\", \"family_index\": %zu, \"per_family_instance_index\": 0, "
            "\"run_name\": %s\", \"repetitions\": %d, \"threads\": 1, ",
            w->family || aggregate || index ? "," : "", w->name, aggregate ? "_" : "",
            aggregate ? aggregate : "", w->family, w->name, REPETITIONS);
    if (aggregate)
        fprintf(w->out,
                "\"run_type\": \"aggregate\", \"aggregate_name\": \"%s\", \"aggregate_unit\": "
                "\"time\", \"iterations\": %d, ",
                aggregate, REPETITIONS);
    else
        fprintf(w->out,
                "\"run_type\": \"iteration\", \"repetition_index\": %zu, \"iterations\": %llu, ",
                index, (unsigned long long)w->m->samples.batch);
    if (samples->sense != BE_TIME && (!aggregate || strcmp(aggregate, "median") == 0))
        fprintf(w->out, "\"metric\": %.15g, ", as_time_ns(samples, ns));
    fprintf(w->out, "\"real_time\": %.9g, \"cpu_time\": %.9g, \"time_unit\": \"ns\"}", ns,
            isnormal(cpu_ns) && cpu_ns > 0 ? cpu_ns : ns);
}

/* A repetition is the median of a run of consecutive samples. */
static void write_benchmark(const writer *w) {
    const be_samples *samples = &w->m->samples;
    double times_ns[REPETITIONS], mean_ns = 0, squares = 0;
    for (size_t i = 0; i < REPETITIONS; i++) {
        const size_t from = be_share_begin(samples->count, REPETITIONS, i);
        const double cost =
            be_median(samples->ns + from, be_share_begin(samples->count, REPETITIONS, i + 1) - from)
                .median;
        times_ns[i] = as_time_ns(samples, be_value_of(samples->sense, cost));
        mean_ns += times_ns[i] / REPETITIONS;
        write_row(w, NULL, i, times_ns[i]);
    }
    for (size_t i = 0; i < REPETITIONS; i++)
        squares += pow(times_ns[i] - mean_ns, 2);
    write_row(w, "mean", 0, mean_ns);
    write_row(w, "median", 0, as_time_ns(samples, be_samples_figure(samples).median));
    write_row(w, "stddev", 0, fmax(1e-6, sqrt(squares / (REPETITIONS - 1))));
}

static char *dumped(json_t *json) {
    char *text = json_dumps(json, JSON_ENCODE_ANY);
    json_decref(json);
    return text;
}

static bool is_exported(const be_study *study, const be_measurement *m) {
    const bool extra = strcmp(study->kind, BE_PROGRAM_KIND) == 0 && m->race >= BE_FIRST_SIZE_RACE &&
                       m->stage != BE_STAGE_GRID;
    for (size_t i = 0; i < m->samples.count; i++)
        if (be_value_of(m->samples.sense, m->samples.ns[i]) <= 0)
            return false;
    return m->samples.count >= REPETITIONS && !extra && (!m->config.executor || be_on_curve(m));
}

be_status be_write_gbench(const be_results *results, FILE *out, be_error *error) {
    const json_t *header = results->header, *machine = json_object_get(header, "machine");
    char *context = dumped(json_pack(
        "{ss ss ss sO? si}", "date", be_json_string_at(header, "started"), "host_name",
        be_json_string_at(machine, "host"), "executable", be_json_string_at(header, "command"),
        "num_cpus", json_object_get(machine, "usable_cpus"), "json_schema_version", 1));
    if (!context)
        return BE_NO_MEMORY(error);
    fprintf(out, "{\n  \"context\": %s,\n  \"benchmarks\": [", context);
    free(context);
    writer w = {.out = out};
    BE_EACH_STUDY(study, results) {
        BE_EACH_PATTERN(pattern, study) {
            BE_EACH_MEASUREMENT(m, pattern) {
                if (!is_exported(pattern, m))
                    continue;
                if (!(w.name = dumped(be_json_text(name_of(pattern, m).text))))
                    return BE_NO_MEMORY(error);
                w.name[strlen(w.name) - 1] = '\0';
                w.m = m;
                write_benchmark(&w);
                w.family++;
                free(w.name);
            }
        }
    }
    fputs("\n  ]\n}\n", out);
    return BE_OK;
}
