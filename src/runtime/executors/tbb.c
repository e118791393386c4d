/* tbb::parallel_for. oneTBB promises no worker a part, and may run a whole loop on the caller.
 * It is never entered after a fork that has left threads behind, since they may hold its locks. */
#include "base/clock.h"
#include "base/file.h"
#include "runtime/executors/tbb_module.h"
#include "runtime/forks.h"
#include "runtime/passes.h"

#include <dlfcn.h>
#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct team {
    const be_tbb_module *module;
    void *arena;
    be_text name;
    bool cancelled;
} team;

/* Beside the file that holds this code, in the lib folder next to that, or where the loader looks.
 */
static be_status find_module(const be_tbb_module **module, be_error *error) {
    static const char *const places[] = {"", "../lib/"};
    Dl_info own = {0};
    be_path folder = {""};
    dladdr(places, &own);
    (void)!realpath(own.dli_fname && strstr(own.dli_fname, ".so") ? own.dli_fname
                                                                  : "/proc/self/exe",
                    folder.text);
    const char *beside = dirname(folder.text);
    be_path path = {BE_TBB_MODULE};
    for (size_t i = BE_COUNT(places); i-- > 0;)
        if (access(be_pathf("%s/%s" BE_TBB_MODULE, beside, places[i]).text, F_OK) == 0)
            path = be_pathf("%s/%s" BE_TBB_MODULE, beside, places[i]);
    void *library = dlopen(path.text, RTLD_NOW | RTLD_NODELETE);
    *module = library ? dlsym(library, BE_TBB_SYMBOL) : NULL;
    return *module ? BE_OK
                   : BE_FAIL(error, BE_UNAVAILABLE,
                             "it needs the module that a build with oneTBB (libtbb-dev) makes, "
                             "beside the program or on the loader's path: %s",
                             dlerror());
}

static be_status tbb_admit(be_plan *plan, be_error *error) {
    (void)plan;
    return find_module(&(const be_tbb_module *){NULL}, error);
}

static be_status tbb_open(be_plan *plan, be_error *error) {
    BE_TRY(be_passes_open(plan, false, error));
    team *self = plan->team = calloc(1, sizeof *self);
    if (!self)
        return BE_NO_MEMORY(error);
    BE_TRY(find_module(&self->module, error));
    if (be_forks_lost_threads()) {
        plan->runtime = "one thread, since oneTBB cannot be used after this fork";
        return BE_OK;
    }
    unsigned threads = plan->config.threads;
    self->arena = self->module->open(&threads);
    self->name = be_textf("oneTBB %s", self->module->version());
    if (threads < plan->config.threads)
        be_text_add(&self->name, ", which gave only %u threads", threads);
    plan->runtime = self->name.text;
    return self->arena ? BE_OK : BE_NO_MEMORY(error);
}

static void tbb_fork_join(const be_plan *plan, unsigned pass, be_pool_fn *fn, void *context) {
    (void)pass;
    team *self = plan->team;
    if (be_forks_lost_threads())
        be_pool_for(NULL, 0, be_passes_width(plan), 0, fn, context);
    else if (!self->cancelled)
        self->cancelled = !self->module->run(self->arena, be_passes_width(plan),
                                             plan->config.chunk != 0, fn, context);
}

static be_status tbb_run(be_plan *plan, be_error *error) {
    team *self = plan->team;
    self->cancelled = false;
    BE_TRY(be_passes_run(plan, error));
    return self->cancelled ? BE_FAIL(error, BE_FAILED,
                                     "a range cancelled oneTBB's context, so others were skipped")
                           : BE_OK;
}

static void check_in(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)context, (void)begin, (void)end, (void)worker;
    be_busy_ns(50000);
}

/* Its workers wake one another, and only while there is work. */
static void tbb_enter(be_plan *plan) {
    const team *self = plan->team;
    if (!be_forks_lost_threads())
        self->module->run(self->arena, 4 * plan->config.threads, true, check_in, NULL);
}

static void tbb_close(be_plan *plan) {
    team *self = plan->team;
    if (self && self->arena && !be_forks_lost_threads())
        self->module->close(self->arena);
    free(self);
}

const be_executor be_executor_tbb = {
    .name = "tbb",
    .summary = "oneTBB's parallel_for, with the static partitioner unless a chunk is given",
    .phrase = "oneTBB on # threads",
    .colour = "#8C510A",
    .traits = BE_TAKES_THREADS | BE_TAKES_CHUNK | BE_FOREIGN_THREADS | BE_WIDEST_ONLY,
    .admit = tbb_admit,
    .open = tbb_open,
    .run = tbb_run,
    .time_phases = be_passes_time,
    .fork_join = tbb_fork_join,
    .enter = tbb_enter,
    .close = tbb_close,
};
