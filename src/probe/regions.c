#include "probe/regions.h"

#include "base/random.h"
#include "probe/binding.h"
#include "probe/mappings.h"
#include "probe/threads.h"

#include <errno.h>

enum { ROUTES = 1 << 14, MOST_TRIES = 64 };

/* Each is written once, and holds for one generation. */
typedef struct known_route {
    atomic_bool taken;
    _Atomic uintptr_t body;
    const char *name;
    uint32_t generation;
    be_route route;
} known_route;

static known_route routes[ROUTES];

/* The process that has started its team, and the region that it has last entered. */
static atomic_uint started_process;
static be_probe_region *_Atomic latest;

static be_probe_site *new_region(uintptr_t body, be_function *enter, const void *caller,
                                 const char *source) {
    const uint32_t number = be_claim(&be_probe.table->region_count, BE_MOST_REGIONS);
    be_probe_site *site = number ? be_new_shared_site(BE_OPENMP, body, caller) : NULL;
    if (!site)
        return NULL;
    be_probe_region *region = &be_probe.table->regions[number - 1];
    be_function *default_threads = be_bound_function(body, "omp_get_max_threads");
    region->threads = default_threads ? (uint32_t)((int (*)(void))default_threads)() : 1;
    region->runtime = be_mapping_at((uintptr_t)enter, site->generation);
    strncpy(region->source, source ? source : "", sizeof region->source - 1);
    site->region = number;
    return site;
}

/* `place` is where to keep it, or NULL. */
__attribute__((noinline)) static be_route learn(known_route *place, uintptr_t body,
                                                const char *name, const void *caller,
                                                const char *source) {
    const int program_errno = errno;
    be_probe_start();
    const uint32_t generation = be_generation();
    be_route route = {be_bound_function(body, name), NULL};
    if (be_probe.process && caller && route.enter)
        route.site = new_region(body, route.enter, caller, source);
    if (place && !atomic_exchange(&place->taken, true)) {
        place->name = name, place->generation = generation, place->route = route;
        /* Release: whoever finds the body finds the rest. */
        atomic_store_explicit(&place->body, body, memory_order_release);
    }
    errno = program_errno;
    return route;
}

be_route be_route_of(uintptr_t body, const char *name, const void *caller, const char *source) {
    const uint32_t generation = be_generation();
    const uint64_t key = be_mix(body + generation);
    for (uint64_t i = 0; i < MOST_TRIES; i++) {
        known_route *place = &routes[(key + i) % ROUTES];
        const uintptr_t known = atomic_load_explicit(&place->body, memory_order_acquire);
        if (known == body && place->name == name && place->generation == generation)
            return place->route;
        if (!known && !place->taken)
            return learn(place, body, name, caller, source);
    }
    return learn(NULL, body, name, caller, source);
}

/* A region's time is that during which any call of it is open. So a call within another, or beside
 * it on another thread, is not counted twice. One addition counts a call and opens it. */
static const uint64_t one_call = (uint64_t)1 << BE_OPEN_BITS;

static be_probe_region *region_of(const be_probe_site *site) {
    return &be_probe.table->regions[site->region - 1];
}

be_region_call be_enter_region(be_probe_site *site, unsigned threads) {
    if (!site)
        return (be_region_call){0};
    be_probe_region *region = region_of(site);
    region->own_threads = BE_MAX(region->own_threads, threads);
    if (atomic_load_explicit(&latest, memory_order_relaxed) != region) {
        atomic_store_explicit(&latest, region, memory_order_relaxed);
        be_set(&region->streaks, be_get(&region->streaks) + 1);
    }
    if (atomic_fetch_add_explicit(&region->entries, one_call + 1, memory_order_relaxed) %
            one_call ==
        0)
        be_set(&region->opened, be_ticks());
    return (be_region_call){site, threads, be_self.created};
}

void be_leave_region(be_region_call call) {
    if (!call.site)
        return;
    be_probe_region *region = region_of(call.site);
    const uint64_t end = be_ticks();
    uint64_t begin = be_get(&region->opened);
    if (atomic_fetch_sub_explicit(&region->entries, 1, memory_order_relaxed) % one_call != 1)
        return;
    /* Starting the process's threads is not the region's doing: without it, the next would. */
    if (be_self.created != call.created &&
        atomic_exchange(&started_process, be_probe.number) != be_probe.number)
        begin = BE_MAX(begin, be_latest_thread_start());
    const uint64_t ticks = BE_MAX(2, be_since(begin, end));
    const unsigned log = 63 - (unsigned)__builtin_clzll(ticks),
                   bin = call.threads == 1 ? 0
                                           : BE_MIN(2 * log + (unsigned)(ticks >> (log - 1) & 1),
                                                    BE_LENGTH_BINS - 1);
    region->calls[bin]++, region->ticks[bin] += ticks;
    be_set(&call.site->last, end);
    if (be_probe.audits)
        be_add_span(call.site, BE_OPENMP, be_thread_id(), begin, end);
}
