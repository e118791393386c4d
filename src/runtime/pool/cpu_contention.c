#include "runtime/pool/cpu_contention.h"

#include "runtime/pool/wait.h"

static struct rusage own_usage(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_THREAD, &usage);
    return usage;
}

be_usage be_usage_read(int64_t now_ns) {
    const struct rusage usage = own_usage();
    return (be_usage){now_ns, be_clock_ns(CLOCK_THREAD_CPUTIME_ID), usage.ru_nvcsw,
                      usage.ru_nivcsw};
}

/* The kernel's count is asked for, since a sleep may end before it has begun. If that counted, it
 * would excuse a wait for something else, such as a stop of the whole process, whose time would
 * then seem lost to another program. */
void be_cpu_contention_sleep(be_cpu_contention *contention, atomic_uint *word, unsigned seen,
                             unsigned bits, int64_t until_ns) {
    const int64_t start_ns = be_now_ns();
    const long waits = own_usage().ru_nvcsw;
    be_futex_wait(word, seen, bits, until_ns);
    contention->sleeps += own_usage().ru_nvcsw - waits;
    contention->slept_ns += be_now_ns() - start_ns;
}

void be_cpu_contention_judge(be_cpu_contention *contention, be_usage now) {
    const be_usage last = contention->last;
    const int64_t awake_ns = now.at_ns - last.at_ns - contention->slept_ns,
                  lost_ns = awake_ns - (now.cpu_ns - last.cpu_ns);
    /* Time that the hypervisor takes comes with no preemption, and moves on by itself. */
    const bool contended = now.preemptions > last.preemptions && lost_ns > awake_ns / 5;
    int streak = contention->streak;
    if (last.at_ns && now.waits >= last.waits && now.waits - last.waits <= contention->sleeps)
        streak = contended ? BE_MAX(streak, 0) + 1 : BE_MIN(streak, 0) - 1;
    *contention = (be_cpu_contention){.last = now, .streak = BE_MAX(-100, BE_MIN(streak, 100))};
}
