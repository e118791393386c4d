#include "subjects/workload/plugin.h"

#include "base/file.h"
#include "base/json.h"
#include "harness/process/watch.h"
#include "kernels/input/bytes.h"
#include "runtime/machine/placement.h"
#include "runtime/profile/build.h"
#include "runtime/storage.h"

#include <dlfcn.h>
#include <string.h>

bool be_is_plugin(const char *name) {
    return strchr(name, '/') || be_has_ending(name, ".so");
}

static be_status check_checkable(const be_workload *workload, be_error *error) {
    bool checkable = workload->check || workload->merge || workload->plan;
    for (unsigned i = 0; i < BE_MAX_BUFFERS; i++)
        checkable |= be_role_writes(workload->buffers[i].role);
    if (!checkable)
        return BE_FAIL(error, BE_FAILED,
                       "its answer cannot be checked; give it a BE_OUTPUT or BE_INOUT buffer, a "
                       ".merge or a .check");
    return BE_OK;
}

static be_status check_text(const char *text, const char *field, be_error *error) {
    json_t *string = json_string(text ? text : "");
    json_decref(string);
    return string
               ? BE_OK
               : BE_FAIL(error, BE_FAILED, "its %s is not UTF-8; save its source as UTF-8", field);
}

/* They become keys in results and profiles, so they cannot be mended on the way. */
static be_status check_names(const be_workload *workload, be_error *error) {
    BE_TRY(check_text(workload->name, ".name", error));
    for (unsigned i = 0; i < BE_MAX_PARAMS; i++)
        BE_TRY(check_text(workload->params[i].name, be_textf(".params[%u].name", i).text, error));
    return check_text(workload->items, ".items", error);
}

void *be_plugin_symbol(const be_workload *workload, const char *name) {
    const char *file = be_plugin_file(workload);
    void *library = file ? dlopen(file, RTLD_NOW | RTLD_NOLOAD) : NULL;
    void *symbol = library ? dlsym(library, name) : NULL;
    if (library)
        dlclose(library);
    return symbol;
}

/* Under OMP_PROC_BIND an OpenMP runtime binds the thread that starts it. LLVM's also takes that
 * thread's mask for all its workers, so it is started before anything is pinned. */
static void *open_unbound(const char *path) {
    be_mask mask;
    const bool known = be_mask_get(pthread_self(), &mask);
    be_watch_enter(BE_IN_CONSTRUCTOR, 0);
    void *library = dlopen(path, RTLD_NOW);
    be_watch_leave(BE_OK);
    int (*count_processors)(void) = NULL;
    if (library)
        *(void **)&count_processors = dlsym(library, "omp_get_num_procs");
    if (count_processors)
        count_processors();
    if (known)
        be_mask_set(pthread_self(), &mask);
    return library;
}

be_status be_plugin_load(const char *path, be_workload *workload, be_error *error) {
    /* Without a slash, dlopen would search the system's folders. */
    void *library = open_unbound(be_pathf("%s%s", strchr(path, '/') ? "" : "./", path).text);
    if (!library)
        return BE_FAIL(error, BE_FAILED, "%s", dlerror());
    const be_workload *given = dlsym(library, "be_plugin");
    if (!given)
        return BE_FAIL(error, BE_FAILED,
                       "it has no symbol be_plugin; define it with BE_PLUGIN = {...}");
    if (be_workload_adopt(given, workload, error) != BE_OK)
        return BE_FAILED;
    BE_TRY(check_names(workload, error));
    return check_checkable(workload, error);
}
