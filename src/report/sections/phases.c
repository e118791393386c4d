#include "report/sections/phases.h"

#include "report/plot/rows.h"
#include "stats/pairs.h"

static bool has_phases(const be_measurement *m) {
    return be_on_curve(m) && be_phases_total(&m->phases) > 0;
}

void be_tabulate_phases(be_section *section) {
    json_t *rows = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (!has_phases(m))
            continue;
        if (!rows)
            rows = be_table(section, "Where the time goes",
                            "config\tsize\tone call\tits phases, timed apart\tpaid once");
        const be_text how = m->shared ? be_textf("%.0f%% on the GPU", 100 * m->gpu_share)
                                      : be_textf("%s", *m->picked ? m->picked : m->shortcut);
        be_row(rows, "%s%s%s%s\t%s\t%s\t%s\t%s", m->label, *how.text ? " (" : "", how.text,
               *how.text ? ")" : "", be_format_count((double)m->size).text,
               be_format_ns(m->time.median).text, be_format_phases(&m->phases, m).text,
               be_format_phases(&m->one_off, NULL).text);
    }
}

/* What a copy of the same data takes with no staging; 0 if that was not measured. */
static double bus_ns(const be_study *study, const be_measurement *like, be_phase phase) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == like->size && has_phases(m) && be_config_is(&m->config, &be_executor_gpu) &&
            be_config_locks(&m->config))
            return fmin(m->phases.ns[phase], like->phases.ns[phase]);
    }
    return like->phases.ns[phase];
}

/* A bar is as long as the call. Phases that overlap in it are shrunk to fit. */
static void add_bar(be_rows *chart, const be_study *study, const be_measurement *m) {
    const double *ns = m->phases.ns, call_ns = m->time.median,
                 once_ns = be_phases_total(&m->one_off),
                 copies_ns = ns[BE_PHASE_COPY_IN] + ns[BE_PHASE_COPY_OUT],
                 sum_ns = be_config_has(&m->config, BE_NEEDS_GPU) ? copies_ns + ns[BE_PHASE_KERNEL]
                                                                  : call_ns,
                 in_ns = be_config_locks(&m->config) ? ns[BE_PHASE_COPY_IN]
                                                     : bus_ns(study, m, BE_PHASE_COPY_IN),
                 out_ns = be_config_locks(&m->config) ? ns[BE_PHASE_COPY_OUT]
                                                      : bus_ns(study, m, BE_PHASE_COPY_OUT),
                 scale = fmin(1, call_ns / sum_ns);
    const double parts_ns[] = {be_config_has(&m->config, BE_NEEDS_GPU) ? 0 : call_ns,
                               copies_ns - in_ns - out_ns,
                               in_ns,
                               ns[BE_PHASE_KERNEL],
                               out_ns,
                               fmax(0, call_ns - sum_ns)};
    be_text note = be_format_ns(call_ns);
    if (scale < 0.9)
        be_text_add(&note, " (%s with no overlap)", be_format_ns(sum_ns).text);
    if (once_ns > 0)
        be_text_add(&note, "; %s once", be_format_ns(once_ns).text);
    be_rows_add(chart, (be_chart_row){.label = be_textf("%s", m->label), .note = note});
    for (size_t kind = 0; kind < BE_COUNT(parts_ns); kind++)
        be_rows_stack(chart, kind, scale * parts_ns[kind]);
}

static bool is_comparable(const be_measurement *m) {
    const be_executor *executor = be_executor_of(&m->config);
    return has_phases(m) && !m->shared && executor != &be_executor_spawn && !executor->pick &&
           !executor->first_call;
}

/* The subject is the GPU's phases. A far longer bar would make them too small to read. */
void be_plot_phases(be_section *section) {
    const double widest_ratio = 4;
    double gpu_ns = 0;
    uint64_t size = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (has_phases(m) && be_config_is(&m->config, &be_executor_gpu) && m->input_bytes)
            size = BE_MAX(size, m->size);
    }
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->size == size && is_comparable(m) && be_config_has(&m->config, BE_NEEDS_GPU))
            gpu_ns = fmax(gpu_ns, m->time.median);
    }
    be_rows chart = {
        .x = {.label = "time for one call", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
        .note_heading = "one call; one-off costs",
        .kinds = {"on the CPU", "staging", "copy in", "kernel", "copy out", "waiting"}};
    BE_EACH_MEASUREMENT(m, section->study) {
        if (size && m->size == size && is_comparable(m) && m->time.median < widest_ratio * gpu_ns)
            add_bar(&chart, section->study, m);
    }
    be_rows_draw(&chart, section, "phases",
                 be_textf("%s: where the time goes at %s", section->study->name,
                          be_format_items(size, section->study->items).text)
                     .text);
}
