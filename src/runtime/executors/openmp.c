/* `#pragma omp parallel for`, made of the very calls that GCC or Clang compile it to. The runtime
 * is looked up when a plan opens, so the library links none: it is the program's own if that has
 * one, and otherwise GNU's. It reads OMP_* and GOMP_* settings by itself. */
#include "base/clock.h"
#include "runtime/forks.h"
#include "runtime/machine/placement.h"
#include "runtime/passes.h"

#include <dlfcn.h>
#include <link.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef BE_OPENMP_LIBRARY
#define BE_OPENMP_LIBRARY "libgomp.so.1"
#endif

enum { PAUSE_SOFT = 1 };

/* LLVM's record of where a region stands in the source. */
typedef struct location {
    int32_t reserved, flags, unused[2];
    const char *source;
} location;

typedef struct team {
    void (*gnu_parallel)(void (*body)(void *), void *data, unsigned threads, unsigned flags);
    int32_t (*llvm_thread)(const location *at);
    void (*llvm_set_threads)(const location *at, int32_t thread, int32_t threads);
    void (*llvm_fork)(const location *at, int32_t count, void (*body)(int32_t *, int32_t *, void *),
                      ...);
    int (*thread_number)(void), (*thread_count)(void), (*thread_limit)(void), (*place_number)(void);
    int (*place_size)(int place), (*pause)(int kind);
    void (*place_cpus)(int place, int *cpus);
    be_mask caller_mask;
    be_text name;
    unsigned size; /* of its first team */
} team;

typedef struct loop {
    const team *runtime;
    be_pool_fn *fn;
    void *context;
    uint64_t count;
    unsigned threads;
    bool dynamic;
    alignas(BE_LINE_BYTES) atomic_uint_least64_t next;
} loop;

/* schedule(static), or schedule(dynamic), which both runtimes serve from one counter. */
static void run_share(void *data) {
    loop *self = data;
    const unsigned worker = (unsigned)self->runtime->thread_number();
    if (self->dynamic) {
        /* Relaxed: the counter hands out numbers, and the region's end publishes the results. */
        for (uint64_t i;
             (i = atomic_fetch_add_explicit(&self->next, 1, memory_order_relaxed)) < self->count;)
            self->fn(self->context, i, i + 1, worker);
        return;
    }
    const uint64_t threads = (uint64_t)self->runtime->thread_count();
    self->fn(self->context, be_share_begin(self->count, threads, worker),
             be_share_begin(self->count, threads, worker + 1), worker);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the runtime fixes the signature
static void run_llvm_share(int32_t *thread, int32_t *bound, void *data) {
    (void)thread, (void)bound;
    run_share(data);
}

static void run_gnu_team(void *data) {
    loop *work = data;
    work->runtime->gnu_parallel(run_share, work, work->threads, 0);
}

/* After a fork, GNU's runtime waits for ever for the team that the parent had. A region within
 * another starts threads of its own, so there the loop is put within a region of one thread. */
static void run_loop(const be_plan *plan, loop *work) {
    static const location here = {.flags = 2, .source = ";unknown;unknown;0;0;;"};
    const team *runtime = plan->team;
    if (!runtime->llvm_fork) {
        be_forks_lost_threads() ? runtime->gnu_parallel(run_gnu_team, work, 1, 0)
                                : run_gnu_team(work);
        return;
    }
    runtime->llvm_set_threads(&here, runtime->llvm_thread(&here), (int32_t)plan->config.threads);
    runtime->llvm_fork(&here, 1, run_llvm_share, work);
}

static void openmp_fork_join(const be_plan *plan, unsigned pass, be_pool_fn *fn, void *context) {
    (void)pass;
    run_loop(plan, &(loop){.runtime = plan->team,
                           .fn = fn,
                           .context = context,
                           .count = be_passes_width(plan),
                           .threads = plan->config.threads,
                           .dynamic = plan->config.chunk != 0});
}

/* A process may hold several runtimes, and a profiler may stand in for some of one's functions. So
 * all of them are taken from the library that the program's omp_get_thread_num is in. */
static void *open_runtime(void) {
    struct link_map *own;
    return dladdr1(dlsym(RTLD_DEFAULT, "omp_get_thread_num"), &(Dl_info){0}, (void **)&own,
                   RTLD_DL_LINKMAP)
               ? dlopen(own->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE)
               : dlopen(BE_OPENMP_LIBRARY, RTLD_NOW | RTLD_NODELETE);
}

/* Under OMP_PROC_BIND a runtime binds the thread that starts it, which is not for a library to do.
 */
static be_status find_runtime(team *runtime, be_error *error) {
    if (!*BE_OPENMP_LIBRARY)
        return BE_FAIL(error, BE_UNAVAILABLE, "this build was made with OPENMP=0");
    be_mask_get(pthread_self(), &runtime->caller_mask);
    void *library = open_runtime();
    if (!library)
        return BE_FAIL(error, BE_UNAVAILABLE, "there is no OpenMP runtime: %s", dlerror());
    const struct {
        const char *name;
        void *to;
    } symbols[] = {{"GOMP_parallel", &runtime->gnu_parallel},
                   {"__kmpc_global_thread_num", &runtime->llvm_thread},
                   {"__kmpc_push_num_threads", &runtime->llvm_set_threads},
                   {"__kmpc_fork_call", &runtime->llvm_fork},
                   {"omp_get_thread_num", &runtime->thread_number},
                   {"omp_get_num_threads", &runtime->thread_count},
                   {"omp_get_thread_limit", &runtime->thread_limit},
                   {"omp_get_place_num", &runtime->place_number},
                   {"omp_get_place_num_procs", &runtime->place_size},
                   {"omp_get_place_proc_ids", &runtime->place_cpus},
                   {"omp_pause_resource_all", &runtime->pause}};
    Dl_info where = {.dli_fname = ""};
    dladdr(dlsym(library, "GOMP_parallel"), &where);
    for (size_t i = 0; i < BE_COUNT(symbols); i++)
        if (!(*(void **)symbols[i].to = dlsym(library, symbols[i].name)) && *symbols[i].name != '_')
            return BE_FAIL(error, BE_UNAVAILABLE, "%s lacks %s, of OpenMP 5", where.dli_fname,
                           symbols[i].name);
    runtime->name =
        be_textf("%s OpenMP (%s)", runtime->llvm_fork ? "LLVM" : "GNU", basename(where.dli_fname));
    runtime->place_number();
    be_mask_set(pthread_self(), &runtime->caller_mask);
    return BE_OK;
}

static be_status check_runtime(team *runtime, unsigned threads, be_error *error) {
    BE_TRY(find_runtime(runtime, error));
    if (threads > (unsigned)runtime->thread_limit())
        return BE_FAIL(error, BE_UNAVAILABLE, "OMP_THREAD_LIMIT allows only %d threads",
                       runtime->thread_limit());
    return BE_OK;
}

static be_status openmp_admit(be_plan *plan, be_error *error) {
    return check_runtime(&(team){0}, plan->config.threads, error);
}

static void count_team(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)end, (void)worker;
    team *runtime = context;
    if (begin == 0)
        runtime->size = (unsigned)runtime->thread_count();
}

static be_status openmp_open(be_plan *plan, be_error *error) {
    BE_TRY(be_passes_open(plan, false, error));
    team *runtime = plan->team = calloc(1, sizeof *runtime);
    if (!runtime)
        return BE_NO_MEMORY(error);
    BE_TRY(check_runtime(runtime, plan->config.threads, error));
    plan->runtime = runtime->name.text;
    if (!runtime->llvm_fork && be_forks_lost_threads())
        be_text_add(&runtime->name, ", which starts threads for each call after a fork");
    const int64_t start_ns = be_now_ns();
    openmp_fork_join(plan, 0, count_team, runtime);
    plan->one_off.ns[BE_PHASE_CREATE] = be_since_ns(start_ns);
    if (runtime->size < plan->config.threads)
        be_text_add(&runtime->name, ", which gave only %u of %u threads", runtime->size,
                    plan->config.threads);
    return BE_OK;
}

/* The caller gets the binding that it would have in a program. */
static void openmp_enter(be_plan *plan) {
    team *runtime = plan->team;
    be_mask_get(pthread_self(), &runtime->caller_mask);
    const int place = runtime->place_number(), count = place < 0 ? 0 : runtime->place_size(place);
    if (count > 0) {
        int cpus[count];
        be_mask mask = {0};
        runtime->place_cpus(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET_S((size_t)cpus[i], sizeof mask, mask.sets);
        be_mask_set(pthread_self(), &mask);
    }
    openmp_fork_join(plan, 0, be_pool_nothing, NULL);
}

/* GNU's runtime ends its threads, and LLVM's puts them to sleep. */
static void openmp_leave(be_plan *plan) {
    const team *runtime = plan->team;
    if (runtime->llvm_fork || !be_forks_lost_threads())
        runtime->pause(PAUSE_SOFT);
    be_mask_set(pthread_self(), &runtime->caller_mask);
}

static void openmp_close(be_plan *plan) {
    free(plan->team);
}

static unsigned openmp_usual_threads(void) {
    const char *asked = getenv("OMP_NUM_THREADS");
    const unsigned long count = asked ? strtoul(asked, NULL, 10) : 0;
    return count <= BE_POOL_MAX_THREADS ? (unsigned)count : 0;
}

static be_text openmp_schedule(const be_config *config) {
    return config->chunk ? be_textf("dynamic, %llu", (unsigned long long)config->chunk)
                         : be_textf("static");
}

const be_executor be_executor_openmp = {
    .name = "openmp",
    .summary = "#pragma omp parallel for, on the program's OpenMP runtime or else GNU's",
    .phrase = "OpenMP on # threads",
    .colour = "#7B3FB5",
    .traits = BE_TAKES_THREADS | BE_TAKES_CHUNK | BE_FOREIGN_THREADS,
    .schedule = openmp_schedule,
    .tunes = BE_TAKES_CHUNK,
    .admit = openmp_admit,
    .open = openmp_open,
    .run = be_passes_run,
    .time_phases = be_passes_time,
    .fork_join = openmp_fork_join,
    .enter = openmp_enter,
    .leave = openmp_leave,
    .usual_threads = openmp_usual_threads,
    .close = openmp_close,
};
