#include "harness/timing/threads.h"

#include "base/clock.h"
#include "runtime/machine/placement.h"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

static const int64_t longest_wait_ns = 20000000;

/* The CPU that it is running or ready on, or -1 if it is neither. After the name, which is in
 * brackets, the state is the first field and the CPU the 37th. */
static int running_on(pid_t id) {
    char text[1024] = "";
    const int file = open(be_textf("/proc/self/task/%d/stat", (int)id).text, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return -1;
    const char *at = read(file, text, sizeof text - 1) > 0 ? strrchr(text, ')') : NULL;
    close(file);
    if (!at || strncmp(at, ") R", 3) != 0)
        return -1;
    for (int field = 0; at && field < 37; field++)
        at = strchr(at + 1, ' ');
    return at ? (int)strtol(at, NULL, 10) : -1;
}

static bool is_among(const be_threads *threads, pid_t id) {
    for (size_t i = 0; threads && i < threads->count; i++)
        if (threads->ids[i] == id)
            return true;
    return false;
}

static void list_others(be_threads *threads, const be_threads *except, bool running) {
    threads->count = 0;
    DIR *tasks = opendir("/proc/self/task");
    const pid_t own = gettid();
    for (const struct dirent *task;
         tasks && threads->count < BE_COUNT(threads->ids) && (task = readdir(tasks));) {
        const pid_t id = (pid_t)strtol(task->d_name, NULL, 10);
        if (id <= 0 || id == own || is_among(except, id))
            continue;
        threads->ids[threads->count] = id;
        threads->cpus[threads->count] = running ? running_on(id) : 0;
        threads->count += threads->cpus[threads->count] >= 0;
    }
    if (tasks)
        closedir(tasks);
}

void be_running_threads(be_threads *threads) {
    list_others(threads, NULL, true);
}

static void nudge(pid_t id, unsigned cpu) {
    be_mask own;
    if (sched_getaffinity(id, sizeof own, own.sets) != 0 || !be_mask_has(&own, cpu))
        return;
    const be_mask there = be_mask_only(cpu);
    sched_setaffinity(id, sizeof there, there.sets);
    sched_setaffinity(id, sizeof own, own.sets);
}

static bool is_on(const be_threads *threads, size_t count, int cpu) {
    for (size_t i = 0; i < count; i++)
        if (threads->cpus[i] == cpu)
            return true;
    return false;
}

/* Each that shares a CPU goes to the first free one of a compact placement. */
static void spread(const be_topology *topology, be_threads *threads, int caller_cpu) {
    unsigned order[topology->cpu_count], next = 0;
    be_place(topology, BE_PIN_COMPACT, order);
    for (size_t i = 0; i < threads->count; i++) {
        if (threads->cpus[i] != caller_cpu && !is_on(threads, i, threads->cpus[i]))
            continue;
        while (next < topology->cpu_count &&
               ((int)order[next] == caller_cpu || is_on(threads, threads->count, (int)order[next])))
            next++;
        if (next == topology->cpu_count)
            return;
        nudge(threads->ids[i], order[next]);
        threads->cpus[i] = (int)order[next];
    }
}

static void *watch(void *argument) {
    be_thread_spreader *spreader = argument;
    for (; !atomic_load(&spreader->stop); sched_yield()) {
        be_threads new_threads;
        list_others(&new_threads, &spreader->known, true);
        spread(spreader->topology, &new_threads, running_on(spreader->caller));
    }
    return NULL;
}

/* It stands on the CPU that it would give away last. */
void be_thread_spreader_start(be_thread_spreader *spreader, const be_topology *topology) {
    *spreader = (be_thread_spreader){.topology = topology, .caller = gettid()};
    pthread_attr_t attributes;
    if (!topology->real || topology->cpu_count < 2 || pthread_attr_init(&attributes) != 0)
        return;
    unsigned order[topology->cpu_count];
    be_place(topology, BE_PIN_COMPACT, order);
    const unsigned *last = &order[topology->cpu_count - 1];
    const be_mask mask = be_mask_only((int)*last == sched_getcpu() ? last[-1] : *last);
    list_others(&spreader->known, NULL, false);
    spreader->known.ids[spreader->known.count++ % BE_COUNT(spreader->known.ids)] = spreader->caller;
    spreader->known.count = BE_MIN(spreader->known.count, BE_COUNT(spreader->known.ids));
    pthread_attr_setaffinity_np(&attributes, sizeof mask, mask.sets);
    spreader->started = pthread_create(&spreader->thread, &attributes, watch, spreader) == 0;
    pthread_attr_destroy(&attributes);
}

/* By now it may be waiting behind the thread that took its CPU, so it gets the caller's. The last
 * look is for threads that were only woken, and for a caller that has moved. */
void be_thread_spreader_stop(be_thread_spreader *spreader) {
    if (!spreader->started)
        return;
    const be_mask here = be_mask_only((unsigned)sched_getcpu());
    be_mask_set(spreader->thread, &here);
    atomic_store(&spreader->stop, true);
    pthread_join(spreader->thread, NULL);
    be_threads running;
    be_running_threads(&running);
    spread(spreader->topology, &running, sched_getcpu());
}

void be_await_quiet(void) {
    be_threads running;
    for (const int64_t end_ns = be_now_ns() + longest_wait_ns; be_now_ns() < end_ns;
         sched_yield()) {
        be_running_threads(&running);
        if (running.count == 0)
            return;
    }
}

/* Negative if one of them has ended. The kernel derives a clock's number from its thread's. */
static int64_t cpu_ns_of(const be_threads *threads) {
    int64_t sum_ns = 0;
    bool all = true;
    for (size_t i = 0; i < threads->count; i++) {
        struct timespec time = {0};
        all &= clock_gettime((clockid_t)(~(unsigned)threads->ids[i] << 3 | 6), &time) == 0;
        sum_ns += be_timespec_ns(time);
    }
    return all ? sum_ns : -1;
}

/* Reading a thread's own clock brings its account up to date. */
int64_t be_process_cpu_ns(const be_threads *running) {
    cpu_ns_of(running);
    return be_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

int64_t be_others_cpu_ns(void) {
    const int64_t own_ns = be_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return be_clock_ns(CLOCK_PROCESS_CPUTIME_ID) - own_ns;
}

/* The process's clock is read last here and first below, so the time that passes between the
 * readings cannot pass for a new thread's. */
void be_census_take(be_census *census) {
    list_others(&census->others, NULL, false);
    const int64_t known_ns = cpu_ns_of(&census->others);
    census->ended_ns = be_others_cpu_ns() - known_ns;
}

bool be_census_grew(const be_census *census) {
    be_threads new_threads;
    list_others(&new_threads, &census->others, false);
    const int64_t all_ns = be_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    const int64_t known_ns = cpu_ns_of(&census->others);
    const int64_t unknown_ns = all_ns - known_ns - be_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    return new_threads.count > 0 || (known_ns >= 0 && unknown_ns > census->ended_ns);
}
