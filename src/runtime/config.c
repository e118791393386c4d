#include "runtime/config.h"

#include "base/parse.h"
#include "runtime/machine/placement.h"
#include "runtime/pattern.h"

#include <string.h>

const char *const be_memory_names[BE_MEMORY_KINDS] = {[BE_MEMORY_LOCKED] = "pinned",
                                                      [BE_MEMORY_PAGEABLE] = "pageable",
                                                      [BE_MEMORY_PLAIN] = "pageable-plain"};

const char *const be_wait_names[BE_WAITS] = {[BE_WAIT_DEFAULT] = "default",
                                             [BE_WAIT_SPIN] = "spin",
                                             [BE_WAIT_SLEEP] = "sleep",
                                             [BE_WAIT_JOIN] = "join",
                                             [BE_WAIT_YIELD] = "yield"};

const char *const be_launch_names[BE_LAUNCHINGS] = {
    [BE_LAUNCH_DEFAULT] = "default", [BE_LAUNCH_PLAIN] = "plain", [BE_LAUNCH_GRAPH] = "graph"};

const char *const be_cache_names[BE_CACHE_STATES] = {
    [BE_CACHE_WARM] = "warm", [BE_CACHE_COLD] = "cold", [BE_CACHE_FRESH] = "fresh"};

static unsigned index_of(const char *name, const char *const *names, unsigned count) {
    while (--count && !(name && strcmp(name, names[count]) == 0))
        continue;
    return count;
}

be_memory be_memory_of(const be_config *config) {
    return index_of(config->memory, be_memory_names, BE_MEMORY_KINDS);
}

be_wait be_wait_of(const be_config *config) {
    return index_of(config->wait, be_wait_names, BE_WAITS);
}

be_launching be_launching_of(const be_config *config) {
    return index_of(config->launch, be_launch_names, BE_LAUNCHINGS);
}

bool be_same_config(const be_config *a, const be_config *b) {
    return strcmp(a->executor, b->executor) == 0 && a->threads == b->threads &&
           a->streams == b->streams && a->pin == b->pin && a->chunk == b->chunk &&
           be_memory_of(a) == be_memory_of(b) && be_wait_of(a) == be_wait_of(b) &&
           be_launching_of(a) == be_launching_of(b);
}

json_t *be_config_to_json(const be_config *config) {
    return json_pack(
        "{ss? si si ss ss sI ss ss*}", "executor", config->executor, "threads",
        (int)config->threads, "streams", (int)config->streams, "pin", be_pin_names[config->pin],
        "memory", be_memory_names[be_memory_of(config)], "chunk", (json_int_t)config->chunk, "wait",
        be_wait_names[be_wait_of(config)], "launch",
        config->streams && config->executor ? be_launch_names[be_launching_of(config)] : NULL);
}

be_status be_config_from_json(const json_t *json, be_config *config, be_error *error) {
    const char *executor = be_json_string_at(json, "executor");
    uint64_t threads, streams;
    unsigned memory, wait = BE_WAIT_DEFAULT, launch = BE_LAUNCH_DEFAULT;
    BE_TRY(be_json_count(json, "threads", BE_POOL_MAX_THREADS, &threads, error));
    BE_TRY(be_json_count(json, "streams", BE_MAX_STREAMS, &streams, error));
    BE_TRY(be_json_word(json, "memory", be_memory_names, BE_MEMORY_KINDS, &memory, error));
    if (json_object_get(json, "wait"))
        BE_TRY(be_json_word(json, "wait", be_wait_names, BE_WAITS, &wait, error));
    if (json_object_get(json, "launch"))
        BE_TRY(be_json_word(json, "launch", be_launch_names, BE_LAUNCHINGS, &launch, error));
    *config = (be_config){.executor = *executor ? executor : NULL,
                          .threads = (unsigned)threads,
                          .streams = (unsigned)streams,
                          .memory = be_memory_names[memory],
                          .wait = be_wait_names[wait],
                          .launch = be_launch_names[launch]};
    BE_TRY(be_json_word(json, "pin", be_pin_names, BE_COUNT(be_pin_names), &config->pin, error));
    return be_json_count(json, "chunk", BE_MAX_SIZE, &config->chunk, error);
}
