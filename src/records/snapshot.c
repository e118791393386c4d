/* The lines without samples as JSON, and then each measurement: whether it is fresh, its bytes, and
 * its strings. */
#include "records/snapshot.h"

#include <stdlib.h>

static bool append(be_snapshot *snapshot, const void *bytes, size_t count) {
    if (!bytes || count > sizeof snapshot->bytes - snapshot->used)
        return false;
    memcpy(snapshot->bytes + snapshot->used, bytes, count);
    snapshot->used += count;
    return true;
}

static bool append_text(be_snapshot *snapshot, const char *text) {
    return append(snapshot, text, text ? strlen(text) + 1 : 0);
}

/* Reading a config makes these three static strings, which lie elsewhere in each process. */
typedef struct settings {
    be_memory memory;
    be_wait wait;
    be_launching launch;
    bool fresh;
} settings;

void be_snapshot_take(be_snapshot *snapshot, const be_results *results, off_t file_bytes) {
    snapshot->file_bytes = 0, snapshot->used = 0;
    if (results->count != 1)
        return;
    char *lines = json_dumps(results->lines, JSON_COMPACT);
    bool fits = append_text(snapshot, lines);
    free(lines);
    BE_EACH_PATTERN(pattern, results->studies) {
        BE_EACH_MEASUREMENT(stored, pattern) {
            be_measurement m = *stored;
            const settings own = {be_memory_of(&m.config), be_wait_of(&m.config),
                                  be_launching_of(&m.config), pattern != results->studies};
            fits = fits && append(snapshot, &own, sizeof own) && append(snapshot, &m, sizeof m);
            for (size_t i = 0; fits && i < BE_MEASUREMENT_TEXTS; i++)
                fits = append_text(snapshot,
                                   *be_measurement_text(&m, i) ? *be_measurement_text(&m, i) : "");
        }
    }
    snapshot->file_bytes = fits ? file_bytes : 0;
}

be_status be_snapshot_restore(const be_snapshot *snapshot, be_results *results, be_error *error) {
    *results = (be_results){0};
    json_t *lines = json_loads(snapshot->bytes, 0, NULL), *line;
    be_status status = lines ? BE_OK : BE_NO_MEMORY(error);
    BE_JSON_EACH(line, lines) {
        status = status == BE_OK ? be_results_add(results, line, error) : status;
    }
    json_decref(lines);
    const char *at = snapshot->bytes + strlen(snapshot->bytes) + 1;
    while (status == BE_OK && at < snapshot->bytes + snapshot->used) {
        settings own;
        be_measurement m;
        memcpy(&own, at, sizeof own);
        memcpy(&m, at + sizeof own, sizeof m);
        at += sizeof own + sizeof m;
        for (size_t i = 0; i < BE_MEASUREMENT_TEXTS; i++, at += strlen(at) + 1)
            *be_measurement_text(&m, i) = at;
        m.config.executor = *m.config.executor ? m.config.executor : NULL;
        m.config.memory = be_memory_names[own.memory];
        m.config.wait = be_wait_names[own.wait];
        m.config.launch = be_launch_names[own.launch];
        status = be_results_append(results, m, own.fresh, error);
    }
    be_results_sort(results);
    return status;
}
