/* A lock that nobody waits for: a call that finds it taken goes unseen. It holds 1 + be_forks, so
 * that a child can tell that the holder is gone. */
#ifndef BE_RUNTIME_LOOP_LOCK_H
#define BE_RUNTIME_LOOP_LOCK_H

#include "runtime/forks.h"
#include "runtime/hand_over.h"

#include <stdatomic.h>
#include <string.h>

/* What it guards is set to zeros if a fork has left its holder behind, perhaps halfway through a
 * change. */
static inline bool be_try_lock(atomic_uint *lock, void *guarded, size_t bytes) {
    /* Acquire and release: what it guards passes from one thread to the next. */
    const unsigned holder = atomic_exchange_explicit(lock, 1 + be_forks, memory_order_acquire);
    if (holder == 1 + be_forks)
        return false;
    be_taken_over(lock);
    if (holder)
        memset(guarded, 0, bytes);
    return true;
}

static inline void be_unlock(atomic_uint *lock) {
    be_handing_over(lock);
    atomic_store_explicit(lock, 0, memory_order_release);
}

#endif
