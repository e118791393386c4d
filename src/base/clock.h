#ifndef BE_BASE_CLOCK_H
#define BE_BASE_CLOCK_H

#include <stdint.h>
#include <sys/resource.h>
#include <time.h>

static inline int64_t be_timespec_ns(struct timespec time) {
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t be_clock_ns(clockid_t clock) {
    struct timespec now = {0};
    clock_gettime(clock, &now);
    return be_timespec_ns(now);
}

static inline int64_t be_now_ns(void) {
    return be_clock_ns(CLOCK_MONOTONIC);
}

/* The CPU time of the children that have ended and been waited for. */
static inline int64_t be_children_cpu_ns(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_CHILDREN, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000000000 +
           (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) * 1000;
}

static inline double be_since_ns(int64_t start_ns) {
    return (double)(be_now_ns() - start_ns);
}

/* The time since *mark_ns, which then moves to now. */
static inline double be_lap_ns(int64_t *mark_ns) {
    const int64_t start_ns = *mark_ns;
    *mark_ns = be_now_ns();
    return (double)(*mark_ns - start_ns);
}

/* Keeps the calling thread busy, as a program is between its parallel steps. */
static inline void be_busy_ns(int64_t duration_ns) {
    for (const int64_t end_ns = be_now_ns() + duration_ns; be_now_ns() < end_ns;)
        continue;
}

static inline void be_sleep_ns(int64_t duration_ns) {
    const struct timespec duration = {.tv_sec = duration_ns / 1000000000,
                                      .tv_nsec = duration_ns % 1000000000};
    nanosleep(&duration, NULL);
}

#endif
