/* The calls that GCC compiles a region to. Each passes on every argument as it is. */
#include "probe/regions.h"

typedef void body_fn(void *data);

/* NOLINTBEGIN(bugprone-macro-parentheses) */

/* Without a runtime, the body is the whole program's, and one thread can run it. */
#define REGION(name, parameters, ...)                                                              \
    BE_EXPORT void name parameters;                                                                \
    void name parameters {                                                                         \
        const be_route route = be_route_of((uintptr_t)body, #name, BE_CALLER, NULL);               \
        const be_region_call call = be_enter_region(route.site, threads);                          \
        route.enter ? ((__typeof__(name) *)route.enter)(body, data, threads, __VA_ARGS__)          \
                    : body(data);                                                                  \
        be_leave_region(call);                                                                     \
    }
#define LOOP(kind)                                                                                 \
    REGION(GOMP_parallel_loop_##kind,                                                              \
           (body_fn * body, void *data, unsigned threads, long from, long to, long step,           \
            long chunk, unsigned flags),                                                           \
           from, to, step, chunk, flags)
#define RUNTIME_LOOP(kind)                                                                         \
    REGION(GOMP_parallel_loop_##kind,                                                              \
           (body_fn * body, void *data, unsigned threads, long from, long to, long step,           \
            unsigned flags),                                                                       \
           from, to, step, flags)

REGION(GOMP_parallel, (body_fn * body, void *data, unsigned threads, unsigned flags), flags)
REGION(GOMP_parallel_sections,
       (body_fn * body, void *data, unsigned threads, unsigned count, unsigned flags), count, flags)
LOOP(static)
LOOP(dynamic)
LOOP(guided)
LOOP(nonmonotonic_dynamic)
LOOP(nonmonotonic_guided)
RUNTIME_LOOP(runtime)
RUNTIME_LOOP(nonmonotonic_runtime)
RUNTIME_LOOP(maybe_nonmonotonic_runtime)

BE_EXPORT unsigned GOMP_parallel_reductions(body_fn *body, void *data, unsigned threads,
                                            unsigned flags);
unsigned GOMP_parallel_reductions(body_fn *body, void *data, unsigned threads, unsigned flags) {
    const be_route route = be_route_of((uintptr_t)body, __func__, BE_CALLER, NULL);
    const be_region_call call = be_enter_region(route.site, threads);
    const unsigned team =
        ((__typeof__(GOMP_parallel_reductions) *)route.enter)(body, data, threads, flags);
    be_leave_region(call);
    return team;
}

/* Before GCC 4.9 a region was a start, the caller's own share, and an end. Of those that a thread
 * has open, the outermost is timed. */
static _Thread_local struct {
    unsigned depth;
    uintptr_t body;
    be_region_call call;
} started;

static be_function *start(body_fn *body, const char *name, const void *caller, unsigned threads) {
    const be_route route = be_route_of((uintptr_t)body, name, caller, NULL);
    if (started.depth++ == 0)
        started.body = (uintptr_t)body, started.call = be_enter_region(route.site, threads);
    return route.enter;
}

#define START(name, parameters, ...)                                                               \
    BE_EXPORT void name parameters;                                                                \
    void name parameters {                                                                         \
        be_function *enter = start(body, #name, BE_CALLER, threads);                               \
        if (enter)                                                                                 \
            ((__typeof__(name) *)enter)(body, data, __VA_ARGS__);                                  \
    }
#define LOOP_START(kind)                                                                           \
    START(                                                                                         \
        GOMP_parallel_loop_##kind##_start,                                                         \
        (body_fn * body, void *data, unsigned threads, long from, long to, long step, long chunk), \
        threads, from, to, step, chunk)

START(GOMP_parallel_start, (body_fn * body, void *data, unsigned threads), threads)
START(GOMP_parallel_sections_start, (body_fn * body, void *data, unsigned threads, unsigned count),
      threads, count)
START(GOMP_parallel_loop_runtime_start,
      (body_fn * body, void *data, unsigned threads, long from, long to, long step), threads, from,
      to, step)
LOOP_START(static)
LOOP_START(dynamic)
LOOP_START(guided)

BE_EXPORT void GOMP_parallel_end(void);
void GOMP_parallel_end(void) {
    const uintptr_t user = started.depth ? started.body : (uintptr_t)BE_CALLER;
    be_function *end = be_route_of(user, __func__, NULL, NULL).enter;
    if (end)
        end();
    if (started.depth && --started.depth == 0)
        be_leave_region(started.call);
}

/* NOLINTEND(bugprone-macro-parentheses) */
