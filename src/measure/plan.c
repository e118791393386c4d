#include "measure/plan.h"

static bool add_streamed(const be_choices *choices, be_config config, be_field *field) {
    const bool shares = be_executor_shares(config.executor);
    const be_list defaults =
        shares ? (be_list){1, {BE_DEFAULT_STREAMS}} : (be_list){2, {1, BE_DEFAULT_STREAMS}};
    const be_list *streams = choices->streams.count ? &choices->streams : &defaults;
    bool room = true;
    for (size_t i = 0; i < streams->count; i++) {
        config.streams = (unsigned)streams->values[i];
        room &= be_field_add(field, config);
    }
    if (shares || choices->memory_chosen)
        return room;
    /* Pinned memory shows the GPU at its best, but pageable is what most programs have. */
    config.memory = BE_MEMORY_PAGEABLE;

    return room && be_field_add(field, config);
}

/* Executors that only use threads beside the GPU take the most, unless counts were asked for. */
static bool add_executor(const be_choices *choices, const be_list *threads,
                         const be_executor *executor, be_field *field) {
    be_config config = {.executor = executor,
                        .pin = choices->pin,
                        .memory = choices->memory,
                        .chunk = choices->chunk};
    const bool each = executor->threaded && (!executor->on_gpu || choices->threads.count);
    bool room = true;
    for (size_t i = each ? 0 : threads->count - 1; i < threads->count; i++) {
        config.threads = (unsigned)threads->values[i];
        room &=
            executor->streamed ? add_streamed(choices, config, field) : be_field_add(field, config);
    }
    return room;
}

be_list be_usual_threads(const be_machine *machine) {
    be_list threads = {0};
    be_list_add_range(&threads, BE_MIN(2, machine->usable_cpus), machine->usable_cpus,
                      BE_STEPS_DOUBLING);
    return threads;
}

be_status be_field_plan(const be_machine *machine, const be_choices *choices, bool tuned,
                        be_field *field, be_error *error) {
    const be_list threads = choices->threads.count ? choices->threads : be_usual_threads(machine);
    *field = (be_field){0};
    bool room = add_executor(choices, &threads, &be_executor_serial, field), serial_named = false;
    const be_executor *const *executors =
        choices->executor_count ? choices->executors : be_executors;
    for (size_t i = 0; choices->executor_count ? i < choices->executor_count : !!executors[i];
         i++) {
        if (executors[i]->resolve && !tuned && !choices->executor_count)
            continue;
        if (executors[i] != &be_executor_serial || serial_named)
            room &= add_executor(choices, &threads, executors[i], field);
        serial_named |= executors[i] == &be_executor_serial;
    }
    if (!room)
        return BE_FAIL(error, BE_INVALID,
                       "a sweep races at most %d configurations; shorten --threads or --streams",
                       BE_MAX_ENTRANTS);
    return BE_OK;
}
