#include "experiments/streams/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/sections/advice.h"
#include "runtime/label.h"
#include "stats/pairs.h"

static void tabulate(be_section *section, const be_timing *timings, size_t count,
                     const be_measurement *best) {
    json_t *rows = be_table(section, be_textf("From %s memory", timings->config->memory).text,
                            "config\tmedian (95% interval)\tadvice");
    for (const be_timing *t = timings; t < timings + count; t++)
        be_row(rows, "%s\t%s\t%s", be_config_label(t->config, BE_LABEL_FULL).text,
               be_format_time(t->measured->time).text, t->measured == best ? "← use this" : "");
}

static void advise(be_section *section, const be_measurement *whole, const be_measurement *best) {
    const char *kind = be_memory_names[be_memory_of(&whole->config)];
    section->withheld |= be_is_withheld(section->study, whole);
    if (best == whole) {
        be_headline(section,
                    "on %s data in %s memory, no cut into chunks clearly beats one piece (%s)",
                    be_case_of(whole), kind, be_format_ns(whole->time.median).text);
        return;
    }
    be_headline(section,
                "on %s data in %s memory, use %u stream%s and chunks of %s items: %s, %s× as fast "
                "as one piece",
                be_case_of(best), kind, best->config.streams, best->config.streams == 1 ? "" : "s",
                be_format_count((double)best->config.chunk).text,
                be_format_ns(best->time.median).text,
                be_format_number(1 / be_duel_of(whole, best).ratio.median).text);
    be_give_command(section,
                    be_run_command(be_textf("polynomial --param degree=%.0f",
                                            be_json_number_at(section->study->facts, "degree"))
                                       .text,
                                   best)
                        .text);
}

static void present_memory(be_section *section, be_memory memory) {
    be_lines chart = {
        .x = {.label = "streams", .scale = BE_SCALE_DOUBLING},
        .y = {.label = "time for one call", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR}};
    const be_measurement *whole = NULL;
    be_timing timings[BE_MAX_CONFIGS];
    size_t count = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (!be_config_is(&m->config, &be_executor_gpu) || be_memory_of(&m->config) != memory ||
            count == BE_MAX_CONFIGS)
            continue;
        if (m->config.chunk == m->size)
            whole = m;
        const be_text name = m == whole ? be_textf("in one piece")
                                        : be_textf("chunks of %s items",
                                                   be_format_count((double)m->config.chunk).text);
        if (be_shares_queues(m) && !chart.mark_count)
            be_lines_mark(&chart, (be_mark){.label = be_textf(
                                                "from here on, streams share %u queues", m->queues),
                                            .colour = BE_GREY,
                                            .x = be_exactly(m->config.streams),
                                            .y = NAN});
        be_lines_add(&chart, name.text, be_executor_gpu.colour, m->config.streams, m->time);
        timings[count++] = (be_timing){&m->config, m->time.median, m};
    }
    if (!whole)
        return;
    be_timing winners[BE_MAX_CONFIGS];
    size_t gains = 0;
    for (size_t i = 0; i < count; i++)
        if (be_outcome_of(be_duel_of(whole, timings[i].measured).ratio) == BE_FASTER)
            winners[gains++] = timings[i];
    const be_measurement *best = gains ? winners[be_recommend(winners, gains)].measured : whole;
    const char *kind = be_memory_names[memory];
    chart.level = whole->time.median;
    be_lines_draw(&chart, section, kind,
                  be_textf("Streams from %s memory: polynomial of degree %.0f, %s items", kind,
                           be_json_number_at(section->study->facts, "degree"),
                           be_format_count((double)whole->size).text)
                      .text);
    tabulate(section, timings, count, best);
    advise(section, whole, best);
}

void be_present_streams(be_section *section) {
    section->recommends = section->has_all_times = true;
    for (be_memory memory = 0; memory < BE_MEMORY_KINDS; memory++)
        present_memory(section, memory);
    if (section->study->count && section->study->measurements->queues)
        be_remark(section, "CUDA_DEVICE_MAX_CONNECTIONS gave the streams %u hardware queues",
                  section->study->measurements->queues);
    if (section->study->count)
        be_remark(section, "the degree is chosen so that the kernel takes as long as a pinned copy "
                           "in one direction, where streams have the most to overlap");
}
