#include "exec/plugin.h"

#include "base/file.h"
#include "exec/problem.h"
#include "input/bytes.h"

#include <dlfcn.h>
#include <string.h>

enum { LONGEST_NAME = 64, MOST_PASSES = 1000 };

bool be_is_plugin(const char *name) {
    return strchr(name, '/') || be_has_ending(name, ".so");
}

static bool is_label(const char *text) {
    for (const char *at = text; *at; at++)
        if ((unsigned char)*at < ' ')
            return false;
    return *text && strlen(text) <= LONGEST_NAME;
}

static be_status check_workload(const be_workload *workload, be_error *error) {
    if (!workload->name || !is_label(workload->name) ||
        (workload->items && !is_label(workload->items)))
        return BE_FAIL(error, BE_FAILED,
                       "its .name, and its .items if any, must be one line of 1 to %d bytes",
                       LONGEST_NAME);
    if (!workload->range)
        return BE_FAIL(error, BE_FAILED, "it has no .range function");
    if (workload->passes > MOST_PASSES)
        return BE_FAIL(error, BE_FAILED, "it has more than %d passes", MOST_PASSES);
    bool checkable = workload->check || workload->merge || workload->plan;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++) {
        if (workload->buffers[i].role > BE_DEVICE_SCRATCH)
            return BE_FAIL(error, BE_FAILED, "buffer %u has no valid role", i);
        checkable |= workload->buffers[i].role == BE_OUTPUT;
    }
    if (!checkable)
        return BE_FAIL(
            error, BE_FAILED,
            "its answer cannot be checked; give it a BE_OUTPUT buffer, a .merge or a .check");
    return BE_OK;
}

be_status be_plugin_load(const char *path, be_workload *workload, be_error *error) {
    /* Without a slash, dlopen would search the system's folders. */
    void *library = dlopen(be_pathf("%s%s", strchr(path, '/') ? "" : "./", path).text, RTLD_NOW);
    if (!library)
        return BE_FAIL(error, BE_FAILED, "%s", dlerror());
    const be_workload *given = dlsym(library, "be_plugin");
    if (!given)
        return BE_FAIL(error, BE_FAILED,
                       "it has no symbol be_plugin; define it with BE_PLUGIN = {...}");
    if (given->version != BE_WORKLOAD_VERSION ||
        given->struct_size < offsetof(be_workload, save_endings))
        return BE_FAIL(
            error, BE_FAILED,
            "it has interface version %u, but this breakeven has %d; open its initialiser "
            "with BE_WORKLOAD_HEADER, and rebuild it against this release's header",
            given->version, BE_WORKLOAD_VERSION);
    *workload = (be_workload){0};
    memcpy(workload, given, BE_MIN(given->struct_size, sizeof *workload));
    return check_workload(workload, error);
}
