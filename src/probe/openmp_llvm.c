/* The calls that Clang compiles a region to. */
#include "probe/regions.h"

#include <stdarg.h>

/* NOLINTBEGIN(bugprone-macro-parentheses, bugprone-reserved-identifier) */

typedef struct location {
    int32_t reserved[4];
    const char *source;
} location;

typedef void fork_fn(const location *where, int32_t count, be_function *body, ...);

/* A num_threads clause is a call of its own, before the region's. */
static _Thread_local unsigned asked_threads;

BE_EXPORT void __kmpc_push_num_threads(const location *where, int32_t thread, int32_t threads);
void __kmpc_push_num_threads(const location *where, int32_t thread, int32_t threads) {
    be_function *push = be_route_of((uintptr_t)BE_CALLER, __func__, NULL, NULL).enter;
    asked_threads = (unsigned)BE_MAX(threads, 0);
    if (push)
        ((__typeof__(__kmpc_push_num_threads) *)push)(where, thread, threads);
}

/* A region whose `if` is false comes here instead, and uses that clause up. */
BE_EXPORT void __kmpc_serialized_parallel(const location *where, int32_t thread);
void __kmpc_serialized_parallel(const location *where, int32_t thread) {
    be_function *enter = be_route_of((uintptr_t)BE_CALLER, __func__, NULL, NULL).enter;
    asked_threads = 0;
    if (enter)
        ((__typeof__(__kmpc_serialized_parallel) *)enter)(where, thread);
}

static const char fork_name[] = "__kmpc_fork_call";

static be_route route_of(const location *where, be_function *body, const void *caller) {
    return be_route_of((uintptr_t)body, fork_name, caller, where ? where->source : NULL);
}

#define FOUR(at) shared[at], shared[(at) + 1], shared[(at) + 2], shared[(at) + 3]
#define SIXTEEN(at) FOUR(at), FOUR((at) + 4), FOUR((at) + 8), FOUR((at) + 12)
#define SIXTY_FOUR(at) SIXTEEN(at), SIXTEEN((at) + 16), SIXTEEN((at) + 32), SIXTEEN((at) + 48)

/* A region takes a pointer for each variable that it shares. C cannot pass on a list of any length,
 * so each of these passes a longer one. */
#define FORK_WITH(most, ...)                                                                       \
    static void fork_with_##most(const location *where, int32_t count, be_function *body, ...) {   \
        void *shared[most] = {0};                                                                  \
        va_list arguments;                                                                         \
        va_start(arguments, body);                                                                 \
        for (int32_t i = 0; i < count; i++)                                                        \
            shared[i] = va_arg(arguments, void *);                                                 \
        va_end(arguments);                                                                         \
        const be_route route = route_of(where, body, BE_CALLER);                                   \
        const be_region_call call = be_enter_region(route.site, asked_threads);                    \
        asked_threads = 0;                                                                         \
        ((fork_fn *)route.enter)(where, count, body, __VA_ARGS__);                                 \
        be_leave_region(call);                                                                     \
    }

FORK_WITH(8, FOUR(0), FOUR(4))
FORK_WITH(32, SIXTEEN(0), SIXTEEN(16))
FORK_WITH(256, SIXTY_FOUR(0), SIXTY_FOUR(64), SIXTY_FOUR(128), SIXTY_FOUR(192))

#if defined(__x86_64__)
#define IN_REGISTERS(type) type a, type b, type c
#else
#define IN_REGISTERS(type) type a, type b, type c, type d, type e
#endif

/* This names only the arguments that come in registers, and ends in a tail call, which leaves the
 * others on the stack as they are. So a region that shares yet more still runs, though untimed. */
BE_EXPORT void __kmpc_fork_call(const location *where, int32_t count, be_function *body,
                                IN_REGISTERS(void *));
void __kmpc_fork_call(const location *where, int32_t count, be_function *body,
                      IN_REGISTERS(void *)) {
    fork_fn *next = count <= 8     ? fork_with_8
                    : count <= 32  ? fork_with_32
                    : count <= 256 ? fork_with_256
                                   : (fork_fn *)route_of(where, body, NULL).enter;
    next(where, count, body, IN_REGISTERS());
}

/* NOLINTEND(bugprone-macro-parentheses, bugprone-reserved-identifier) */
