/* An executor with its settings, as plain data: its names and its JSON. */
#ifndef BE_RUNTIME_CONFIG_H
#define BE_RUNTIME_CONFIG_H

#include "base/json.h"
#include "base/text.h"

#include <breakeven/profile.h>

enum { BE_MAX_STREAMS = 32 };

/* The first release gave it its public name. What its executor has no use for is zero, and threads
 * is then 1. A NULL memory, wait or launch is the first of their names. */
typedef be_choice be_config;

typedef enum be_memory {
    BE_MEMORY_LOCKED,
    BE_MEMORY_PAGEABLE, /* staged through page-locked buffers by a pool */
    BE_MEMORY_PLAIN,    /* pageable, and left to cudaMemcpyAsync */
    BE_MEMORY_KINDS
} be_memory;

/* For a pool, all but the first are be_pool_for's calls, which wait for every worker. */
typedef enum be_wait {
    BE_WAIT_DEFAULT,
    BE_WAIT_SPIN,
    BE_WAIT_SLEEP,
    BE_WAIT_JOIN,  /* its workers spin for a while, and then sleep */
    BE_WAIT_YIELD, /* for a GPU alone */
    BE_WAITS
} be_wait;

typedef enum be_launching {
    BE_LAUNCH_DEFAULT,
    BE_LAUNCH_PLAIN,
    BE_LAUNCH_GRAPH,
    BE_LAUNCHINGS
} be_launching;

extern const char *const be_memory_names[BE_MEMORY_KINDS],
    *const be_wait_names[BE_WAITS], *const be_launch_names[BE_LAUNCHINGS];

be_memory be_memory_of(const be_config *config);
be_wait be_wait_of(const be_config *config);
be_launching be_launching_of(const be_config *config);

bool be_same_config(const be_config *a, const be_config *b);

/* Its settings, as keys of a new object. */
json_t *be_config_to_json(const be_config *config);

/* The executor's name is borrowed from json, and need not be one that this build has. */
be_status be_config_from_json(const json_t *json, be_config *config, be_error *error);

#endif
