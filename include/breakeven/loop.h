/* A parallel loop that needs no set-up, and stays serial wherever that is faster.
 *
 *     static be_loop loop = BE_LOOP_INIT("blur");
 *     be_loop_for(&loop, count, fn, context);
 *
 * Each call site times some of its calls, and those that are long enough get threads. Now and then
 * it tries the other way, and keeps that if the whole program runs faster.
 *
 * Variables:
 *   BREAKEVEN_THREADS=N   use at most N threads; without it, OMP_NUM_THREADS does the same
 *   BREAKEVEN_PIN=none    leave the workers' placement to the scheduler
 *   BREAKEVEN_REPORT=1    when a site ends, or at exit, print to stderr what it has found
 *   BREAKEVEN_STATE=FILE  keep what was learnt for the next run; read as the library is loaded */
#ifndef BREAKEVEN_LOOP_H
#define BREAKEVEN_LOOP_H

#include <breakeven/pool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A call site. It is usually static. One that is not needs be_loop_end, and must not be copied. */
typedef struct be_loop {
    const char *name; /* for the report; may be NULL */
    void *state;      /* the library's */
} be_loop;

#define BE_LOOP_INIT(name)                                                                         \
    { (name), NULL }

/* Runs fn over [0, count), each item once, and returns when all of it is done.
 *
 * Where the ranges are cut, and who runs them, changes from call to call. So a worker may get
 * several ranges or none, and a floating-point sum may differ in its last bits; see be_loop_reduce.
 * The caller is worker 0. <breakeven/pool.h> says what a range can count on.
 *
 * It may be called wherever a plain loop may, except in a signal handler: from several threads at
 * once, from inside fn, in a constructor, on a small stack, and around fork(). It keeps errno, and
 * is no cancellation point. A child that is forked inside fn must exec or _exit there.
 *
 * All sites share one pool, which another thread makes when one first needs it. Until then calls
 * run serially, as worker 0. So does one that finds the pool busy, and per-worker scratch must
 * therefore belong to one call. With a NULL loop, or without memory or threads, a call runs
 * serially too.
 *
 * The pool's threads last as long as the process, so end that with exit or by returning from main,
 * and not with pthread_exit in every thread. */
void be_loop_for(be_loop *loop, uint64_t count, be_pool_fn *fn, void *context);

/* The same, for a site whose items differ in cost from call to call. `work` is that of the whole
 * call in any unit, such as rows times columns. 0 stands for count. */
void be_loop_for_work(be_loop *loop, uint64_t count, uint64_t work, be_pool_fn *fn, void *context);

/* The first adds [begin, end) to a partial result, which starts as the identity. */
typedef void be_loop_reduce_fn(void *context, uint64_t begin, uint64_t end, void *partial);
typedef void be_loop_combine_fn(void *context, void *into, const void *partial);

/* Reduces [0, count) into *result, which has so many bytes and holds the identity at first. The
 * items are cut into be_loop_blocks(count, work) near-equal blocks, whose partials are combined
 * into the result in order. So it has the same bits on every call, whatever threads run it, or
 * none. `work` is as above, and is best counted in steps of a few nanoseconds. */
void be_loop_reduce(be_loop *loop, uint64_t count, uint64_t work, be_loop_reduce_fn *fn,
                    be_loop_combine_fn *combine, void *context, void *result, size_t bytes);

#define BE_LOOP_MOST_BLOCKS 256

/* One for each 1,024 of work, but from 16 up to that many, and no more than count. */
unsigned be_loop_blocks(uint64_t count, uint64_t work);

/* Gives back the site's memory, which is about 2 KB, and forgets what it has learnt. No call of it
 * may be in progress. It can then be used again, like a new one. NULL is ignored. */
void be_loop_end(be_loop *loop);

/* Every worker number is below this, for the life of the process. */
unsigned be_loop_workers(void);

#ifdef __cplusplus
}
#endif

#endif
