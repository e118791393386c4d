#include "exec/executor.h"

const be_executor *const be_executors[] = {
    &be_executor_serial, &be_executor_spawn,        &be_executor_pool,
    &be_executor_gpu,    &be_executor_gpu_resident, &be_executor_gpu_cold,
    &be_executor_hybrid, &be_executor_auto,         NULL,
};

const char *const be_phase_names[BE_PHASES] = {
    [BE_PHASE_CREATE] = "create",   [BE_PHASE_WAKE] = "wake",
    [BE_PHASE_COMPUTE] = "compute", [BE_PHASE_JOIN] = "join",
    [BE_PHASE_STARTUP] = "startup", [BE_PHASE_ALLOCATE] = "allocate",
    [BE_PHASE_PIN] = "pin",         [BE_PHASE_COPY_IN] = "copy_in",
    [BE_PHASE_KERNEL] = "kernel",   [BE_PHASE_COPY_OUT] = "copy_out",
};

const char *const be_memory_names[BE_MEMORY_KINDS] = {[BE_MEMORY_PINNED] = "pinned",
                                                      [BE_MEMORY_PAGEABLE] = "pageable",
                                                      [BE_MEMORY_PLAIN] = "pageable-plain"};

const char *const be_wait_names[BE_WAITS] = {
    [BE_WAIT_DEFAULT] = "default", [BE_WAIT_SPIN] = "spin", [BE_WAIT_SLEEP] = "sleep"};

const be_executor *be_executor_find(const char *name) {
    const be_executor *const *executor = be_executors;
    while (*executor && strcmp((*executor)->name, name) != 0)
        executor++;
    return *executor;
}

be_config be_config_trim(be_config config) {
    const be_executor *executor = config.executor;
    if (executor->streamed && !executor->stages && config.memory == BE_MEMORY_PAGEABLE)
        config.memory = BE_MEMORY_PLAIN;
    const bool staging = executor->stages && config.memory == BE_MEMORY_PAGEABLE;
    if (!executor->threaded && !staging)
        config.threads = 1;
    if (!executor->pins && !staging)
        config.pin = BE_PIN_NONE;
    if (!executor->streamed) {
        config.streams = executor->on_gpu;
        config.memory = BE_MEMORY_PAGEABLE;
    }
    if (!executor->streamed && !(executor->threaded && executor->pins))
        config.chunk = 0;
    return config;
}

be_text be_config_label(const be_config *config) {
    const be_executor *executor = config->executor;
    be_text label = be_textf("%s", executor->name);
    if (executor->threaded)
        label = be_textf("%s of %u", label.text, config->threads);
    if (executor->streamed)
        label = be_textf("%s, %u stream%s", label.text, config->streams,
                         config->streams == 1 ? "" : "s");
    if (executor->streamed && config->memory != BE_MEMORY_PINNED)
        label = be_textf("%s, %s", label.text, be_memory_names[config->memory]);
    return config->wait ? be_textf("%s, always %s", label.text, be_wait_names[config->wait])
                        : label;
}

be_text be_config_phrase(const be_config *config) {
    const be_executor *executor = config->executor;
    const char *hole = strchr(executor->phrase, '#');
    if (!hole)
        return be_textf("%s", executor->phrase);
    const unsigned count = executor->threaded ? config->threads : config->streams;
    const int noun_length = (int)strlen(hole + 1), singular = count == 1 && noun_length > 0;
    const be_text phrase = be_textf("%.*s%u%.*s", (int)(hole - executor->phrase), executor->phrase,
                                    count, noun_length - singular, hole + 1);
    if (!executor->streamed || config->memory == BE_MEMORY_PINNED)
        return phrase;
    return be_textf("%s from %s memory", phrase.text, be_memory_names[config->memory]);
}

double be_phases_total(const be_phases *phases) {
    double total_ns = 0;
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        total_ns += phases->ns[phase];
    return total_ns;
}
