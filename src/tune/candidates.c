#include "tune/candidates.h"

#include "profile/profile.h"

static void add_cpu(const be_machine *machine, const be_list *threads, uint64_t chunk,
                    be_field *field) {
    const unsigned fewest = (unsigned)threads->values[0],
                   most = (unsigned)threads->values[threads->count - 1];
    for (size_t i = 0; i < threads->count; i++) {
        be_config pool = {.executor = &be_executor_pool, .threads = (unsigned)threads->values[i]};
        be_field_add(field, pool);
        /* On one node, or on every CPU, the two placements are the same. */
        pool.pin = BE_PIN_SCATTER;
        if (machine->topology.nodes > 1 && pool.threads < machine->topology.cpu_count)
            be_field_add(field, pool);
    }
    be_field_add(field,
                 (be_config){.executor = &be_executor_pool, .threads = most, .pin = BE_PIN_NONE});
    be_field_add(field,
                 (be_config){.executor = &be_executor_pool, .threads = most, .chunk = chunk});
    be_field_add(field,
                 (be_config){.executor = &be_executor_pool, .threads = most, .chunk = chunk * 16});
    /* Spawning has no one-off cost, so it can be the answer for a few calls. */
    be_field_add(field, (be_config){.executor = &be_executor_spawn, .threads = most});
    if (fewest < most)
        be_field_add(field, (be_config){.executor = &be_executor_spawn, .threads = fewest});
}

static void add_gpu(const be_list *streams, unsigned threads, uint64_t chunk, be_memory memory,
                    be_field *field) {
    const unsigned most = (unsigned)streams->values[streams->count - 1];
    be_config gpu = {.executor = &be_executor_gpu, .threads = threads, .memory = memory};
    for (size_t i = 0; i < streams->count; i++) {
        gpu.streams = (unsigned)streams->values[i];
        be_field_add(field, gpu);
    }
    gpu.chunk = chunk * 16;
    be_field_add(field, gpu);
    be_field_add(field, (be_config){.executor = &be_executor_gpu_resident});
    if (memory != BE_MEMORY_PINNED)
        return;
    gpu.chunk = 0;
    gpu.streams = BE_MIN(most, BE_DEFAULT_STREAMS);
    gpu.memory = BE_MEMORY_PAGEABLE;
    be_field_add(field, gpu);
    if (threads > 1)
        be_field_add(field, (be_config){.executor = &be_executor_hybrid,
                                        .threads = threads,
                                        .streams = gpu.streams});
}

be_status be_candidates_plan(const be_machine *machine, const be_problem *problem,
                             const be_choices *choices, be_field *field, be_error *error) {
    const be_list threads = choices->threads.count ? choices->threads : be_usual_threads(machine);
    be_list streams = choices->streams;
    if (!streams.count)
        streams = (be_list){3, {1, 2, BE_DEFAULT_STREAMS}};
    /* A power of two that cuts the largest size into about a thousand. */
    uint64_t chunk = 64;
    while (chunk * 1024 < be_problem_largest(problem))
        chunk *= 2;
    const unsigned most = (unsigned)threads.values[threads.count - 1];
    *field = (be_field){0};
    be_field_add(field, (be_config){.executor = &be_executor_serial});
    if (most > 1)
        add_cpu(machine, &threads, chunk, field);
    add_gpu(&streams, most, chunk, choices->memory, field);
    if (field->count > BE_MAX_CANDIDATES)
        return BE_FAIL(error, BE_INVALID,
                       "tuning takes at most %d candidates; shorten --threads or --streams",
                       BE_MAX_CANDIDATES);
    return BE_OK;
}

static be_text label_of(const be_config *config) {
    be_text label = be_config_label(config);
    if (config->executor == &be_executor_pool && config->pin != BE_PIN_COMPACT)
        label =
            be_textf("%s, %s", label.text, config->pin == BE_PIN_NONE ? "unpinned" : "scattered");
    if (config->executor->streamed && config->memory == BE_MEMORY_PINNED)
        label = be_textf("%s, pinned memory", label.text);
    if (config->chunk)
        label =
            be_textf("%s, chunks of %s", label.text, be_format_count((double)config->chunk).text);
    return label;
}

void be_tuning_start(be_tuning *tuning, const be_bench *bench, const be_problem *problem,
                     const be_field *field) {
    *tuning = (be_tuning){.workload = problem->workload.name,
                          .items = problem->workload.items,
                          .machine = be_machine_key(&bench->rig->machine),
                          .parameters = be_problem_parameters(problem),
                          .gap_ns = bench->pattern.gap_ns,
                          .cold_cache = bench->pattern.cold_cache,
                          .count = field->count};
    for (size_t i = 0; i < field->count; i++) {
        const be_config *config = &field->at[i].config;
        be_candidate *candidate = &tuning->candidates[i];
        candidate->choice = (be_choice){.executor = config->executor->name,
                                        .memory = be_memory_names[config->memory],
                                        .threads = config->threads,
                                        .streams = config->streams,
                                        .pin = config->pin,
                                        .chunk = config->chunk};
        candidate->label = label_of(config);
        candidate->resident = config->executor == &be_executor_gpu_resident;
    }
}
