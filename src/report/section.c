#include "report/section.h"

#include "runtime/label.h"

#include <math.h>
#include <stdarg.h>

void be_section_init(be_section *section, const be_study *study, be_canvas *canvas) {
    *section = (be_section){.study = study,
                            .canvas = canvas,
                            .headlines = json_array(),
                            .restated = json_array(),
                            .advice = json_array(),
                            .digest = json_array(),
                            .remarks = json_array(),
                            .plots = json_array(),
                            .tables = json_array(),
                            .findings = json_object()};
}

void be_section_free(be_section *section) {
    json_decref(section->headlines);
    json_decref(section->restated);
    json_decref(section->advice);
    json_decref(section->digest);
    json_decref(section->remarks);
    json_decref(section->plots);
    json_decref(section->tables);
    json_decref(section->findings);
}

__attribute__((format(printf, 2, 0))) static void append(json_t *list, const char *format,
                                                         va_list arguments) {
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    json_array_append_new(list, be_json_text(text));
}

void be_headline(be_section *section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(section->headlines, format, arguments);
    va_end(arguments);
}

void be_restate(be_section *section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(section->headlines, format, arguments);
    va_end(arguments);
    json_array_append(section->restated,
                      json_array_get(section->headlines, json_array_size(section->headlines) - 1));
}

void be_give_command(be_section *section, const char *line) {
    json_array_append_new(section->headlines, json_sprintf(BE_RUN_IT "%s", line));
}

void be_remark(be_section *section, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(section->remarks, format, arguments);
    va_end(arguments);
}

void be_row(json_t *rows, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(rows, format, arguments);
    va_end(arguments);
}

json_t *be_table(be_section *section, const char *title, const char *heading) {
    json_t *table =
        json_pack("{so s[o]}", "title", be_json_text(title), "rows", be_json_text(heading));
    return json_array_append_new(section->tables, table) == 0 ? json_object_get(table, "rows")
                                                              : NULL;
}

be_text be_format_time(be_interval time) {
    return be_textf("%s (%s–%s)", be_format_ns(time.median).text, be_format_ns(time.low).text,
                    be_format_ns(time.high).text);
}

be_text be_format_figure(be_sense sense, double value) {
    return sense == BE_TIME ? be_format_ns(value) : be_textf("%.15g", value);
}

be_text be_format_speeds(const be_samples *samples) {
    be_speeds speeds;
    return be_two_speeds(samples, &speeds)
               ? be_textf("%s, and %s in %.0f%% of the samples", be_format_ns(speeds.fast_ns).text,
                          be_format_ns(speeds.slow_ns).text, 100 * speeds.slow_share)
               : (be_text){""};
}

be_text be_runtime_text(const be_measurement *measurement, const json_t *header) {
    be_text text = be_textf("%s", measurement->runtime);
    const char *name, *link = ", with ";
    json_t *value;
    json_object_foreach(json_object_get(header, "options"), name, value) {
        if (strstr(name, "MP_") && json_is_string(value) &&
            be_executor_of(&measurement->config)->schedule) {
            be_text_add(&text, "%s%s=%s", link, name, json_string_value(value));
            link = " ";
        }
    }
    return text;
}

be_text be_format_phases(const be_phases *phases, const be_measurement *measurement) {
    be_text all = {""};
    for (be_phase phase = 0; phase < BE_PHASES; phase++) {
        if (phases->ns[phase] <= 0)
            continue;
        be_text name = be_textf("%s", be_phase_names[phase]);
        name.text[strcspn(name.text, "_")] = strchr(name.text, '_') ? ' ' : '\0';
        all = be_textf("%s%s%s %s", all.text, *all.text ? ", " : "", name.text,
                       be_format_ns(phases->ns[phase]).text);
        const bool copy = measurement && (phase == BE_PHASE_COPY_IN || phase == BE_PHASE_COPY_OUT);
        if (copy && isfinite(be_copy_gb_per_s(measurement, phase)))
            all = be_textf("%s (%s GB/s)", all.text,
                           be_format_number(be_copy_gb_per_s(measurement, phase)).text);
    }
    return all;
}

static void add_measurement(json_t *rows, const be_measurement *m, const char *group) {
    const double cpu_ns = be_cpu_ns(m);
    const be_text speeds = be_format_speeds(&m->samples);
    be_row(rows, "%s%s%s\t%s\t%s%s%s\t%s\t%zu\t%u\t%zu%s\t%s", group, *group ? ": " : "",
           m->config.chunk || (m->config.executor && m->size && m->config.pin != BE_PIN_COMPACT)
               ? be_config_label(&m->config, BE_LABEL_FULL).text
               : m->label,
           m->size ? be_format_count((double)m->size).text : "", be_format_time(m->time).text,
           *speeds.text ? "; two speeds: " : "", speeds.text,
           cpu_ns > 0 ? be_format_ns(cpu_ns).text : "", m->samples.count,
           be_process_count(&m->samples), be_flagged_count(&m->samples),
           be_is_disturbed(&m->samples) ? ": disturbed" : "", be_stop_names[m->samples.stop]);
}

void be_tabulate_measurements(be_section *section) {
    json_t *rows = be_table(
        section, "Every measurement",
        "what\tsize\tmedian (95% interval)\tCPU time\tsamples\tprocesses\tflagged\tstopped on");
    BE_EACH_PATTERN(pattern, section->study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            if (m->stage == BE_STAGE_GRID)
                add_measurement(rows, m, pattern == section->study ? m->group : "fresh");
        }
    }
}
