/* What the library keeps for a be_loop. */
#ifndef BE_RUNTIME_LOOP_SITE_H
#define BE_RUNTIME_LOOP_SITE_H

#include "runtime/loop/learner.h"
#include "runtime/pool/pool.h"

#include <breakeven/loop.h>
#include <stdatomic.h>

/* Two to each doubling. */
enum { BE_SIZE_CLASSES = 128 };

static inline unsigned be_size_class(uint64_t count) {
    const unsigned log = 63 - (unsigned)__builtin_clzll(count);
    return 2 * log + (unsigned)(count << (63 - log) >> 62 & 1);
}

typedef struct be_class {
    /* Guards the learner and the saving. Nobody waits for it: a call that finds it taken goes
     * unseen. It holds 1 + be_forks, so that a child can tell that the holder is gone. */
    atomic_uint lock;
    be_learner learner; /* its `threads` is 0 until it has been started */
    double saved_ns;
    unsigned most_came; /* of the threads, to any call that was timed */
    uint64_t key;       /* for BREAKEVEN_STATE */
    be_pool_site pool_site;
} be_class;

typedef struct be_site {
    /* For each class: threads << 1, plus 1 if only some calls need be timed. 0 until its first
     * call. */
    atomic_ushort choices[BE_SIZE_CLASSES];
    bool counts; /* its calls, for the report */
    char name[65];
    struct be_site *previous, *next;
    atomic_uint_least64_t calls;
    _Atomic(be_class *) classes[BE_SIZE_CLASSES]; /* each is made at its first call */
} be_site;

/* Both are made when they are first needed, and are NULL without memory. */
be_site *be_site_of(be_loop *loop);
be_class *be_class_of(be_site *site, unsigned size_class);

bool be_class_lock(be_class *class);
void be_class_unlock(be_class *class);

#endif
