/* Checks a student's pool. Usage: checker items|wakeups|reuse|idle THREADS
 * It is linked with --wrap for the three functions below. A failure's cause is its last line on
 * stderr. */
#include "pool.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_ITEMS = 100003, LEAST_CALLS = 60, PATIENCE_S = 3 };

static const double stress_s = 0.5;

static atomic_bool delays;
static atomic_uint created;

/* Relaxed throughout, so that the checker orders nothing that the pool has failed to. */
#define RELAXED memory_order_relaxed

static unsigned random_below(unsigned limit) {
    static atomic_uint draws;
    return (atomic_fetch_add_explicit(&draws, 1, RELAXED) * 2654435761U >> 12) % limit;
}

static void delay(void) {
    if (atomic_load_explicit(&delays, RELAXED) && random_below(2))
        usleep(random_below(400));
}

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker sets these
// names
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
__typeof__(pthread_mutex_lock) __real_pthread_mutex_lock, __wrap_pthread_mutex_lock;
__typeof__(pthread_cond_wait) __real_pthread_cond_wait, __wrap_pthread_cond_wait;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*fn)(void *),
                          void *argument) {
    atomic_fetch_add_explicit(&created, 1, RELAXED);
    return __real_pthread_create(thread, attributes, fn, argument);
}

int __wrap_pthread_mutex_lock(pthread_mutex_t *mutex) {
    delay();
    return __real_pthread_mutex_lock(mutex);
}

int __wrap_pthread_cond_wait(pthread_cond_t *condition, pthread_mutex_t *mutex) {
    delay();
    return __real_pthread_cond_wait(condition, mutex);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static _Noreturn void fail(const char *cause) {
    (void)!write(STDERR_FILENO, "\n", 1);
    (void)!write(STDERR_FILENO, cause, strlen(cause));
    _exit(1);
}

static void on_alarm(int signal) {
    (void)signal;
    fail("a call hung. Was a wake-up lost, or a count of finished threads?");
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

typedef struct job {
    size_t count;
    bool slow_helpers; /* the caller would be done long before the other threads */
    pthread_t caller;
    atomic_uint running;
    atomic_bool helped;
    unsigned char runs[MOST_ITEMS]; /* not atomic, so that ThreadSanitizer checks the hand-over */
} job;

static void run_items(void *context, size_t begin, size_t end) {
    job *work = context;
    if (begin > end || end > work->count)
        fail("a range lies outside the items");
    atomic_fetch_add_explicit(&work->running, 1, RELAXED);
    const bool helper = !pthread_equal(pthread_self(), work->caller);
    if (helper && begin < end && !atomic_exchange_explicit(&work->helped, true, RELAXED) &&
        work->slow_helpers)
        usleep(2000);
    for (size_t i = begin; i < end; i++)
        work->runs[i]++;
    atomic_fetch_sub_explicit(&work->running, 1, RELAXED);
}

static void call(pool *p, size_t count, bool slow_helpers) {
    static job work;
    work.count = count, work.slow_helpers = slow_helpers, work.caller = pthread_self();
    atomic_store_explicit(&work.helped, false, RELAXED);
    memset(work.runs, 0, count);
    alarm(PATIENCE_S);
    pool_for(p, count, run_items, &work);
    if (atomic_load_explicit(&work.running, RELAXED))
        fail("pool_for returned before the work was done");
    for (size_t i = 0; i < count; i++)
        if (work.runs[i] != 1)
            fail(work.runs[i] ? "an item ran twice" : "an item had not run when pool_for returned");
}

static void meet_another_thread(void *arrivals, size_t begin, size_t end) {
    static _Thread_local bool arrived;
    if (begin == end || arrived)
        return;
    arrived = true;
    atomic_fetch_add((atomic_uint *)arrivals, 1);
    for (const double start = seconds(CLOCK_MONOTONIC); atomic_load((atomic_uint *)arrivals) < 2;
         usleep(100))
        if (seconds(CLOCK_MONOTONIC) - start > PATIENCE_S - 1)
            fail("all the items ran on one thread");
}

static pool *create(unsigned threads) {
    alarm(PATIENCE_S);
    pool *p = pool_create(threads);
    if (!p)
        fail("pool_create returned NULL");
    return p;
}

static void destroy(pool *p) {
    alarm(PATIENCE_S);
    pool_destroy(p);
}

/* Calls of awkward sizes, on pools that come and go. With pauses, a call may come at any point of a
 * worker's way to sleep, its first included. */
static void stress(unsigned threads, bool pauses) {
    const size_t counts[] = {0, 1, threads - 1, threads + 1, 1000, MOST_ITEMS};
    const double end = seconds(CLOCK_MONOTONIC) + (threads > 1 ? stress_s : 0);
    for (unsigned calls = 0; calls < LEAST_CALLS || seconds(CLOCK_MONOTONIC) < end;) {
        pool *p = create(threads);
        for (unsigned left = 1 + random_below(pauses ? 4 : 40); left--; calls++) {
            if (pauses && random_below(4))
                usleep(random_below(600));
            call(p, counts[calls % (sizeof counts / sizeof *counts)], calls % 5 == 0);
        }
        destroy(p);
    }
}

int main(int argc, char **argv) {
    if (argc != 3)
        fail("usage: checker items|wakeups|reuse|idle THREADS");
    const unsigned threads = (unsigned)strtoul(argv[2], NULL, 10);
    signal(SIGALRM, on_alarm);
    pool *p = create(threads);
    call(p, MOST_ITEMS, false);
    if (strcmp(argv[1], "reuse") == 0) {
        const unsigned before = created;
        for (int i = 0; i < 10; i++)
            call(p, MOST_ITEMS, false);
        if (created > before)
            fail("pool_for creates threads in every call");
    } else if (strcmp(argv[1], "idle") == 0) {
        const double start = seconds(CLOCK_MONOTONIC), used = seconds(CLOCK_PROCESS_CPUTIME_ID);
        usleep(300000);
        printf("\n%.1f\n", 100 * (seconds(CLOCK_PROCESS_CPUTIME_ID) - used) /
                               (seconds(CLOCK_MONOTONIC) - start));
    } else {
        static atomic_uint arrivals;
        pool_for(p, MOST_ITEMS, meet_another_thread, &arrivals);
        destroy(p);
        delays = strcmp(argv[1], "wakeups") == 0;
        stress(1, delays);
        stress(threads, delays);
        p = create(threads);
    }
    destroy(p);
    /* A pool that calls exit(0) has not passed. */
    fputs("\npassed\n", stderr);
    return 0;
}
