/* What the library keeps for a be_loop. */
#ifndef BE_RUNTIME_LOOP_SITE_H
#define BE_RUNTIME_LOOP_SITE_H

#include "runtime/loop/estimate.h"
#include "runtime/loop/lock.h"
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
    atomic_uint lock;
    struct be_class_facts {
        uint64_t count; /* of items in its first call, or that call's stated work; 0: there has been
                           none */
        be_estimate estimate; /* for that count */
        double saved_ns;
        unsigned most_came; /* of the threads, to any call that was timed */
    } guarded;
    uint64_t mark; /* the learner's, under its lock */
    be_pool_site pool_site;
} be_class;

static inline bool be_class_lock(be_class *class) {
    return be_try_lock(&class->lock, &class->guarded, sizeof class->guarded);
}

typedef struct be_site {
    /* For each class: its level << 1, plus 1 if only some calls need be timed. 0 until its first
     * call. */
    atomic_uchar choices[BE_SIZE_CLASSES];
    bool counts; /* its calls, for the report */
    char name[65];
    struct be_site *previous, *next;
    atomic_uint_least64_t calls;
    _Atomic(be_class *) classes[BE_SIZE_CLASSES]; /* each is made at its first call */
} be_site;

/* Both are made when they are first needed, and are NULL without memory. */
be_site *be_site_of(be_loop *loop);
be_class *be_class_of(be_site *site, unsigned size_class);

#endif
