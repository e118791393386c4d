/* A persistent pool of pinned threads with one operation, a parallel for.
 *
 * A call takes no lock and allocates nothing. Between calls the workers spin for a bounded time and
 * then sleep, so an idle pool uses no CPU. While calls come alone and further apart than that time,
 * the workers do not spin at all. Plans and <breakeven/loop.h> run on pools too, with a
 * schedule that waits for no late worker; be_pool_for waits for all.
 *
 * Data in a sleeping worker's cache is slow to reach. If the caller works on the same data between
 * calls, for longer than spin_ns, that work can take three times as long: raise spin_ns then.
 * Plans and the loop notice such a caller by themselves, and keep their workers spinning.
 *
 * A range finds these on a worker as they are on the caller:
 *   - the floating-point mode: rounding, flushing to zero and traps;
 *   - the locale, also one set by uselocale;
 *   - a stack as large as that of the thread that made the pool; for an unlimited one, 256 MiB.
 * These are what the thread that made the pool had at that time: priority, scheduling and NUMA
 * policy, timer slack, credentials set for one thread, and seccomp filters.
 * These are each worker's own:
 *   - errno, thread-local variables, floating-point exception flags, and the current CUDA device;
 *   - its affinity, which threads and programs that it starts inherit;
 *   - its signal mask, which blocks all but SIGSEGV, SIGBUS, SIGFPE, SIGILL and SIGPROF, and it has
 *     no alternate signal stack.
 *
 * A range should return. If it throws or ends its thread on the caller, the call first waits for
 * the ranges that are running, and the pool stays usable. An exception on a worker ends the
 * program; <breakeven/loop.hpp> carries it to the caller instead. A range must not longjmp out, or
 * end a worker.
 *
 * Workers do not survive fork(). In the child, calls run on the calling thread, the pool can be
 * destroyed, and new ones work. A child forked inside a range must exec or _exit there. */
#ifndef BREAKEVEN_POOL_H
#define BREAKEVEN_POOL_H

#include <breakeven/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BE_POOL_MAX_THREADS 4096

typedef struct be_pool be_pool;

/* Both placements use whole, fast cores first, then slow cores, then SMT siblings. */
typedef enum be_pin {
    BE_PIN_COMPACT = 0, /* fill one NUMA node before the next */
    BE_PIN_SCATTER = 1, /* take the NUMA nodes in turn */
    BE_PIN_NONE = 2     /* leave placement to the scheduler */
} be_pin;

/* Start from BE_POOL_OPTIONS_INIT: struct_size lets later releases add fields. */
typedef struct be_pool_options {
    size_t struct_size;
    unsigned threads; /* the caller included; 0: one for each usable CPU */
    be_pin pin;
    int64_t spin_ns; /* how long a waiting thread spins before it sleeps; negative: 200 µs */
} be_pool_options;

#define BE_POOL_OPTIONS_INIT                                                                       \
    { sizeof(be_pool_options), 0, BE_PIN_COMPACT, -1 }

/* Handles [begin, end), which is never empty. No two ranges of one call run at once with the same
 * worker, and worker is less than the call's thread count, so it can index that call's scratch. */
typedef void be_pool_fn(void *context, uint64_t begin, uint64_t end, unsigned worker);

/* Starts the workers inside the calling thread's affinity mask, or inside all of OpenMP's places if
 * OMP_PROC_BIND has bound it to one of them. options may be NULL. If a thread
 * cannot be created, those already started are joined and nothing is left behind. Failing to pin
 * is no error: see be_pool_pinned. */
be_status be_pool_create(const be_pool_options *options, be_pool **pool, be_error *error);

/* No call may be in progress. Implies be_pool_leave. NULL is ignored. */
void be_pool_destroy(be_pool *pool);

/* Runs fn over [0, count) and returns when all of it is done. The caller is worker 0.
 *
 * threads: how many take part; 0 or more than the pool's size means all.
 * chunk:   0 gives each worker one equal range, the same on every call. Otherwise workers draw
 *          ranges of this many items until none is left.
 *
 * A call made while the pool is busy, from inside fn or from another thread, does not wait: it runs
 * the same ranges one after another on the thread that made it. A NULL pool stands for one of a
 * single thread, here and below. */
void be_pool_for(be_pool *pool, unsigned threads, uint64_t count, uint64_t chunk, be_pool_fn *fn,
                 void *context);

/* Optional brackets around a stretch of calls, for one thread at a time. be_pool_enter pins the
 * calling thread to worker 0's CPU and wakes the workers; threads that it creates meanwhile inherit
 * that CPU. be_pool_leave gives it its own mask back, and returns once every worker has stopped
 * spinning. A thread may enter several pools and leave them in any order. Outside these brackets
 * the pool never touches a caller's affinity: a worker on whose CPU it finds the caller moves to
 * worker 0's, unless the process seems to be narrowed to that CPU. A thread that ends has left. */
void be_pool_enter(be_pool *pool);
void be_pool_leave(be_pool *pool);

unsigned be_pool_threads(const be_pool *pool);

/* Whether every binding so far was read back from the kernel as asked. */
bool be_pool_pinned(const be_pool *pool);

#ifdef __cplusplus
}
#endif

#endif
