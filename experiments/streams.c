/* How many streams, with what size of chunk, from which kind of memory? */
#include "base/parse.h"
#include "experiments/balance.h"
#include "experiments/experiment.h"
#include "kernels/polynomial/polynomial.h"
#include "measure/race.h"
#include "report/lines.h"

static const unsigned chunk_counts[] = {1, 4, 32, 256};

static be_field plan_field(const be_bench *bench, uint64_t size) {
    be_list counts = {0};
    be_list_add_range(&counts, 1, bench->quick ? 8 : BE_MAX_STREAMS, BE_STEPS_DOUBLING);
    be_field field = {0};
    for (be_memory memory = 0; memory < BE_MEMORY_KINDS; memory++)
        for (size_t cut = 0; cut < BE_COUNT(chunk_counts) - bench->quick; cut++)
            for (size_t i = 0; i < counts.count && counts.values[i] <= chunk_counts[cut]; i++)
                be_field_add(&field, (be_config){.executor = &be_executor_gpu,
                                                 .streams = (unsigned)counts.values[i],
                                                 .threads = bench->rig->machine.usable_cpus,
                                                 .pin = bench->pin,
                                                 .memory = memory,
                                                 .chunk = size / chunk_counts[cut]});
    return field;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    const uint64_t size = bench->quick ? 1600000 : 8000000;
    be_problem problem;
    BE_TRY(be_balanced_polynomial(bench, size, &problem, error));
    BE_TRY(be_bench_facts(bench, json_pack("{sf}", "degree", problem.params[BE_POLYNOMIAL_DEGREE]),
                          error));
    be_field field = plan_field(bench, size);
    be_race race = {.problem = &problem, .size = size, .budget_ns = be_bench_left_ns(bench)};
    return be_race_run(bench, &race, &field, error);
}

static void present_memory(be_section *section, be_memory memory) {
    be_lines chart = {
        .x = {.label = "streams", .scale = BE_SCALE_DOUBLING},
        .y = {.label = "time for one call", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR}};
    const be_measurement *whole = NULL, *best = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->config.executor != &be_executor_gpu || m->config.memory != memory)
            continue;
        if (m->config.chunk == m->size)
            whole = m;
        const be_text name = m == whole ? be_textf("in one piece")
                                        : be_textf("chunks of %s items",
                                                   be_format_count((double)m->config.chunk).text);
        be_lines_add(&chart, name.text, be_executor_gpu.colour, m->config.streams, m->time);
        /* Entries come with ever more streams and chunks, which have to earn their place. */
        if (!best || be_ratio_side(be_duel_of(best, m).ratio) > 0)
            best = m;
    }
    if (!whole || !best)
        return;
    const char *kind = be_memory_names[memory];
    chart.level = whole->time.median;
    be_lines_draw(&chart, section, kind,
                  be_textf("Streams from %s memory: polynomial of degree %.0f, %s items", kind,
                           be_json_number_at(section->study->facts, "degree"),
                           be_format_count((double)whole->size).text)
                      .text);
    if (be_is_disturbed(&whole->samples))
        be_headline(section, "for %s memory, " BE_WITHHELD, kind);
    else if (best == whole)
        be_headline(section, "from %s memory, no cut into chunks clearly beats one piece (%s)",
                    kind, be_format_ns(whole->time.median).text);
    else
        be_headline(
            section,
            "from %s memory, use %u stream%s and chunks of %s items: %s, %s× as fast as one piece",
            kind, best->config.streams, best->config.streams == 1 ? "" : "s",
            be_format_count((double)best->config.chunk).text, be_format_ns(best->time.median).text,
            be_format_number(1 / be_duel_of(whole, best).ratio.median).text);
}

static void present(be_section *section) {
    section->recommends = true;
    for (be_memory memory = 0; memory < BE_MEMORY_KINDS; memory++)
        present_memory(section, memory);
    if (section->study->count)
        be_remark(section, "the degree is chosen so that the kernel takes as long as a pinned copy "
                           "in one direction, where streams have the most to overlap");
}

const be_experiment be_experiment_streams = {
    .name = "streams",
    .question = "How many streams are best, with what size of chunk, from which kind of memory?",
    .seconds = 8,
    .needs_gpu = true,
    .measure = measure,
    .present = present,
};
