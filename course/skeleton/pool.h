/* The interface that each of your four pools implements. Leave this file as it is. */
#ifndef POOL_H
#define POOL_H

#include <stddef.h>

typedef struct pool pool;

/* Runs the items from begin up to, but not including, end. */
typedef void pool_fn(void *context, size_t begin, size_t end);

/* `threads` is at least 1, and counts the thread that calls pool_for. NULL if it fails. */
pool *pool_create(unsigned threads);

/* Calls fn on the pool's threads, over ranges that cover each item below `count` exactly once.
 * It returns when all of those calls have returned. `count` may be 0. One thread calls it at a
 * time. */
void pool_for(pool *p, size_t count, pool_fn *fn, void *context);

/* Ends the threads, and frees the pool. */
void pool_destroy(pool *p);

#endif
