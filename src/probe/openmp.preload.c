/* Preloaded into a command, this stands between its parallel regions and the OpenMP runtime. It
 * times each call, and passes on every argument as it is. All its counters are relaxed, since they
 * are read only after the command has ended. */
#include "probe/table.h"

#include "base/random.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

typedef void body_fn(void *data);

/* A region as this process knows it. */
typedef struct site {
    _Atomic(body_fn *) body;
    void (*enter)(void); /* the runtime's function */
    be_probe_region *region;
} site;

enum { SITES = 2 * BE_MOST_REGIONS };

static be_probe_table *table;
static site sites[SITES];
static atomic_bool taken[SITES];

/* Another library's constructor may run a region before this one's has had its turn. */
__attribute__((constructor)) static void map_table(void) {
    const char *path = getenv(BE_PROBE_VARIABLE);
    const int file = path && !table ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (file < 0)
        return;
    void *mapped = mmap(NULL, sizeof *table, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (mapped != MAP_FAILED)
        atomic_fetch_add(&(table = mapped)->processes, 1);
}

/* A library that was loaded privately, as Python's are, has a runtime that only it can see. */
static void *runtime_function(const char *name, const char *file) {
    void *function = dlsym(RTLD_NEXT, name);
    void *library = function ? NULL
                             : dlopen(*file ? file : "libgomp.so.1",
                                      *file ? RTLD_LAZY | RTLD_NOLOAD : RTLD_LAZY);
    function = library ? dlsym(library, name) : function;
    if (!function)
        abort();
    return function;
}

static struct link_map *module_of(void *address) {
    Dl_info unused;
    struct link_map *module = NULL;
    dladdr1(address, &unused, (void **)&module, RTLD_DL_LINKMAP);
    return module;
}

static be_probe_region *find_region(const struct link_map *module, void *body, void *caller,
                                    void *enter, const char *source) {
    char *file = realpath(*module->l_name ? module->l_name : "/proc/self/exe", NULL);
    uint64_t key = be_mix((uintptr_t)body - module->l_addr);
    for (const char *at = file; at && *at; at++)
        key = be_mix(key + (unsigned char)*at);
    be_probe_region *region = NULL;
    for (size_t i = 0; !region && i < BE_MOST_REGIONS; i++) {
        be_probe_region *next = &table->regions[(key + i) % BE_MOST_REGIONS];
        uint64_t seen = 0;
        if (atomic_compare_exchange_strong(&next->key, &seen, key | 1)) {
            const struct link_map *runtime = module_of(enter);
            next->address = (uintptr_t)body - module->l_addr;
            next->caller = (uintptr_t)caller - module->l_addr;
            snprintf(next->file, sizeof next->file, "%s", file ? file : module->l_name);
            snprintf(next->source, sizeof next->source, "%s", source ? source : "");
            snprintf(next->runtime, sizeof next->runtime, "%s", runtime ? runtime->l_name : "");
        }
        region = !seen || seen == (key | 1) ? next : NULL;
    }
    free(file);
    if (!region)
        atomic_store(&table->full, true);
    return region;
}

__attribute__((noinline)) static site learn_site(size_t at, body_fn *body, const char *name,
                                                 void *caller, const char *source) {
    void *address, *enter;
    memcpy(&address, &body, sizeof address);
    const struct link_map *module = module_of(address);
    site found = {.enter = NULL};
    map_table();
    enter = runtime_function(name, module ? module->l_name : "");
    memcpy(&found.enter, &enter, sizeof enter);
    found.region = table && module ? find_region(module, address, caller, enter, source) : NULL;
    if (!atomic_exchange(&taken[at], true)) {
        sites[at].enter = found.enter, sites[at].region = found.region;
        /* Release and acquire: whoever finds the body finds the rest. */
        atomic_store_explicit(&sites[at].body, body, memory_order_release);
    }
    return found;
}

static inline site site_of(body_fn *body, const char *name, void *caller, const char *source) {
    size_t at = be_mix((uintptr_t)body) % SITES;
    for (size_t tries = 0; tries < SITES; tries++, at = (at + 1) % SITES) {
        body_fn *known = atomic_load_explicit(&sites[at].body, memory_order_acquire);
        if (known == body)
            return (site){.enter = sites[at].enter, .region = sites[at].region};
        if (!known)
            break;
    }
    return learn_site(at, body, name, caller, source);
}

static inline void count_call(be_probe_region *region, unsigned threads, uint64_t start) {
    const uint64_t ticks = (uint64_t)BE_MAX(2, (int64_t)(be_ticks() - start));
    if (!region)
        return;
    const unsigned log = 63 - (unsigned)__builtin_clzll(ticks);
    const uint64_t step = (ticks << (63 - log) >> (63 - BE_STEP_BITS)) % (1 << BE_STEP_BITS);
    atomic_fetch_add_explicit(
        &region->calls[BE_MIN((log << BE_STEP_BITS) + step, BE_PROBE_STEPS - 1)], 1,
        memory_order_relaxed);
    if (threads > atomic_load_explicit(&region->own_threads, memory_order_relaxed))
        atomic_store_explicit(&region->own_threads, threads, memory_order_relaxed);
}

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier) */

/* GCC's ways into a region differ in what follows the thread count. */
#define STAND_IN(name, parameters, ...)                                                            \
    void name parameters;                                                                          \
    void name parameters {                                                                         \
        const site at = site_of(body, #name, __builtin_return_address(0), NULL);                   \
        const uint64_t start = be_ticks();                                                         \
        ((__typeof__(name) *)at.enter)(body, data, threads, __VA_ARGS__);                          \
        count_call(at.region, threads, start);                                                     \
    }
#define LOOP(kind)                                                                                 \
    STAND_IN(GOMP_parallel_loop_##kind,                                                            \
             (body_fn * body, void *data, unsigned threads, long from, long to, long step,         \
              long chunk, unsigned flags),                                                         \
             from, to, step, chunk, flags)
#define RUNTIME_LOOP(kind)                                                                         \
    STAND_IN(GOMP_parallel_loop_##kind,                                                            \
             (body_fn * body, void *data, unsigned threads, long from, long to, long step,         \
              unsigned flags),                                                                     \
             from, to, step, flags)

STAND_IN(GOMP_parallel, (body_fn * body, void *data, unsigned threads, unsigned flags), flags)
STAND_IN(GOMP_parallel_sections,
         (body_fn * body, void *data, unsigned threads, unsigned count, unsigned flags), count,
         flags)
LOOP(static)
LOOP(dynamic)
LOOP(guided)
LOOP(nonmonotonic_dynamic)
LOOP(nonmonotonic_guided)
RUNTIME_LOOP(runtime)
RUNTIME_LOOP(nonmonotonic_runtime)
RUNTIME_LOOP(maybe_nonmonotonic_runtime)

unsigned GOMP_parallel_reductions(body_fn *body, void *data, unsigned threads, unsigned flags);
unsigned GOMP_parallel_reductions(body_fn *body, void *data, unsigned threads, unsigned flags) {
    const site at = site_of(body, __func__, __builtin_return_address(0), NULL);
    const uint64_t start = be_ticks();
    const unsigned team =
        ((__typeof__(GOMP_parallel_reductions) *)at.enter)(body, data, threads, flags);
    count_call(at.region, threads, start);
    return team;
}

typedef struct location {
    int32_t reserved[4];
    const char *source;
} location;

#define FOUR(at) shared[at], shared[(at) + 1], shared[(at) + 2], shared[(at) + 3]
#define SIXTEEN(at) FOUR(at), FOUR((at) + 4), FOUR((at) + 8), FOUR((at) + 12)
#define SIXTY_FOUR(at) SIXTEEN(at), SIXTEEN((at) + 16), SIXTEEN((at) + 32), SIXTEEN((at) + 48)

void __kmpc_fork_call(const location *where, int32_t count, body_fn *body, ...);

/* Clang's region takes a pointer for each variable that it shares. C cannot pass on a list of any
 * length, so each of these passes a longer one. */
#define FORK_WITH(most, ...)                                                                       \
    __attribute__((noinline)) static void fork_with_##most(                                        \
        const site *at, const location *where, int32_t count, body_fn *body, va_list arguments) {  \
        void *shared[most] = {0};                                                                  \
        for (int32_t i = 0; i < count; i++)                                                        \
            shared[i] = va_arg(arguments, void *);                                                 \
        const uint64_t start = be_ticks();                                                         \
        ((__typeof__(__kmpc_fork_call) *)at->enter)(where, count, body, __VA_ARGS__);              \
        count_call(at->region, 0, start);                                                          \
    }

FORK_WITH(8, FOUR(0), FOUR(4))
FORK_WITH(32, SIXTEEN(0), SIXTEEN(16))
FORK_WITH(512, SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192), SIXTY_FOUR(256),
          SIXTY_FOUR(320), SIXTY_FOUR(384), SIXTY_FOUR(448))

void __kmpc_fork_call(const location *where, int32_t count, body_fn *body, ...) {
    const site at =
        site_of(body, __func__, __builtin_return_address(0), where ? where->source : NULL);
    va_list arguments;
    if (count > 512)
        abort();
    va_start(arguments, body);
    (count <= 8    ? fork_with_8
     : count <= 32 ? fork_with_32
                   : fork_with_512)(&at, where, count, body, arguments);
    va_end(arguments);
}

/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier) */
