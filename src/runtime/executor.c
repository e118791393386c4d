#include "runtime/executor.h"

#include <string.h>

const be_executor *be_executor_find(const char *name) {
    const be_executor *const *executor = be_executors;
    while (*executor && strcmp((*executor)->name, name) != 0)
        executor++;
    return *executor;
}

be_status be_executor_parse(const char *name, const be_executor **executor, be_error *error) {
    *executor = be_executor_find(name);
    be_text known = {""};
    for (size_t i = 0; !*executor && be_executors[i]; i++)
        be_text_add(&known, "%s%s", i ? ", " : "", be_executors[i]->name);
    return *executor ? BE_OK
                     : BE_FAIL(error, BE_INVALID, "'%.200s' is not one of %s", name, known.text);
}

const be_executor *be_executor_of(const be_config *config) {
    static const be_executor unknown = {.colour = "#888888"};
    const be_executor *executor = config->executor ? be_executor_find(config->executor) : NULL;
    return executor ? executor : &unknown;
}

unsigned be_config_traits(const be_config *config) {
    const be_executor *executor = be_executor_of(config);
    if (executor->name)
        return executor->traits;
    return (config->threads > 1 ? BE_TAKES_THREADS : 0U) |
           (config->streams ? BE_TAKES_STREAMS | BE_NEEDS_GPU : 0U);
}

be_config be_config_for(const be_executor *executor, be_config settings) {
    unsigned traits = executor->traits;
    be_memory memory = traits & BE_TAKES_STREAMS ? be_memory_of(&settings) : BE_MEMORY_PAGEABLE;
    if (traits & BE_TAKES_STREAMS && memory == BE_MEMORY_PAGEABLE) {
        memory = executor->pageable;
        traits |= memory == BE_MEMORY_PAGEABLE ? BE_ON_PLACED_THREADS : 0; /* they stage it */
    }
    return (be_config){
        .executor = executor->name,
        .memory = be_memory_names[memory],
        .threads = traits & BE_TAKES_THREADS ? settings.threads : 1,
        .streams = !(traits & BE_TAKES_STREAMS) ? (traits & BE_NEEDS_GPU) != 0
                   : settings.streams           ? settings.streams
                                                : executor->streams[0],
        .pin = traits & BE_TAKES_PLACEMENT ? settings.pin : BE_PIN_NONE,
        .chunk = traits & BE_TAKES_CHUNK ? settings.chunk : 0,
        .wait = be_wait_names[traits & BE_TAKES_WAIT ? be_wait_of(&settings) : BE_WAIT_DEFAULT],
        .launch = be_launch_names[traits & BE_TAKES_LAUNCH ? be_launching_of(&settings)
                                                           : BE_LAUNCH_DEFAULT]};
}
