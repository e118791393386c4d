/* The two ways to wait for another thread: spinning and sleeping on a futex. */
#ifndef BE_RUNTIME_POOL_WAIT_H
#define BE_RUNTIME_POOL_WAIT_H

#include "base/clock.h"

#include <errno.h>
#include <limits.h>
#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#define BE_RELAX() __builtin_ia32_pause()
#elif defined(__aarch64__)
#define BE_RELAX() __asm__ volatile("isb")
#else
#define BE_RELAX() atomic_signal_fence(memory_order_seq_cst)
#endif

/* Bounded by time, since a pause lasts ten times longer on some CPUs than on others. */
typedef struct be_spin {
    int64_t limit_ns;
    int64_t deadline_ns;
    unsigned turns;
} be_spin;

enum { BE_SPIN_TURNS = 64 }; /* between readings of the clock */

/* Pauses once; false when the time is up. A short wait ends before the first clock read. */
static inline bool be_spin_on(be_spin *spin) {
    if (spin->limit_ns == 0)
        return false;
    BE_RELAX();
    if (++spin->turns % BE_SPIN_TURNS)
        return true;
    const int64_t now_ns = be_now_ns();
    if (!spin->deadline_ns)
        spin->deadline_ns = now_ns + spin->limit_ns;
    return now_ns < spin->deadline_ns;
}

#define BE_FOR_EVER INT64_MAX

/* Sleeps unless *word has moved on from seen, at most until that time. It may return early. */
static inline void be_futex_wait(atomic_uint *word, unsigned seen, unsigned bits,
                                 int64_t until_ns) {
    const struct timespec until = {.tv_sec = until_ns / 1000000000,
                                   .tv_nsec = until_ns % 1000000000};
    const int program_errno = errno;
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, seen,
            until_ns == BE_FOR_EVER ? NULL : &until, NULL, bits);
    errno = program_errno;
}

/* Moves *word on, and with one system call wakes every sleeper that shares one of the bits. */
static inline void be_futex_signal(atomic_uint *word, unsigned bits) {
    atomic_fetch_add(word, 1);
    syscall(SYS_futex, word, FUTEX_WAKE_BITSET_PRIVATE, INT_MAX, NULL, NULL, bits);
}

#endif
