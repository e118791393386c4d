/* Creating and joining threads, what each does with its life, and the end of the process. */
#include "probe/threads.h"

#include "probe/critical_path.h"
#include "probe/identity.h"
#include "probe/next.h"
#include "probe/sites.h"

#include <pthread.h>
#include <stdlib.h>
#include <threads.h>

enum { MOST_ALIVE = 4096, ENDINGS = 1024 };

/* Asking the scheduler about a thread takes some 10 µs, so a shorter one is taken to have run. */
static const int64_t least_asked_life_ns = 2000000;

typedef struct thread {
    atomic_uint process; /* 0: the place is free. A fork leaves those of the parent here */
    uint32_t id;
    void *(*routine)(void *);
    thrd_start_t c11_routine;
    void *argument;
    be_probe_site *site;
    be_meeting created;
    uint64_t begin;
    int64_t begin_ns;
} thread;

/* Left for whoever joins it. Another thread's may take its place. */
typedef struct ending {
    be_counter handle;
    be_probe_site *_Atomic site;
    be_meeting meeting;
} ending;

static thread alive[MOST_ALIVE];
static ending endings[ENDINGS];
static be_counter latest_start;
static pthread_key_t ending_key;

uint64_t be_latest_thread_start(void) {
    return be_get(&latest_start);
}

/* Adds a thread's time to the sum, and returns how long it has slept. */
static uint64_t add_time(be_thread_time *sum, uint32_t id, int64_t life_ns) {
    char text[64] = "", *rest = text;
    if (life_ns >= least_asked_life_ns) {
        char path[48];
        snprintf(path, sizeof path, "/proc/self/task/%u/schedstat", id);
        const long file = be_raw_open(path);
        be_raw_read(file, text, sizeof text - 1);
        be_raw_close(file);
    }
    const uint64_t life = (uint64_t)life_ns, counted_ns = *text ? strtoull(text, &rest, 10) : life,
                   queued_ns = BE_MIN(life, strtoull(rest, NULL, 10));
    /* The scheduler's figure for a running thread is as old as its last tick. */
    const uint64_t cpu_ns =
        BE_MIN(life - queued_ns, *text && id == be_thread_id()
                                     ? (uint64_t)be_clock_ns(CLOCK_THREAD_CPUTIME_ID)
                                     : counted_ns);
    be_add(&sum->life_ns, life), be_add(&sum->cpu_ns, cpu_ns), be_add(&sum->queued_ns, queued_ns);
    return life - cpu_ns - queued_ns;
}

static void note_sleep(uint64_t slept_ns) {
    if (slept_ns == 0)
        return;
    const double ticks_per_ns =
        (double)(be_ticks() - be_probe.process->begin) / be_since_ns(be_probe.begin_ns);
    be_self.delays[BE_UNSEEN_SLEEP] +=
        be_since(be_self.blocked, (uint64_t)((double)slept_ns * ticks_per_ns));
}

/* As a key's destructor, this also runs after pthread_exit and cancellation. */
static void end_thread(void *data) {
    thread *self = data;
    /* A library's destructor may end threads that the process's end has counted already. */
    if (!be_probe.process || self->process != be_probe.number || be_probe.process->end)
        return;
    const uint64_t end = be_ticks();
    const int64_t life_ns = be_now_ns() - self->begin_ns;
    note_sleep(add_time(&self->site->threads, self->id, life_ns));
    be_add_span(self->site, BE_THREAD_LIFE, self->id, self->begin, end);
    ending *left = &endings[be_mix(pthread_self()) % ENDINGS];
    be_arrive(&left->meeting, be_ticks());
    left->site = self->site;
    left->handle = pthread_self();
    self->id = 0;
    self->process = 0;
}

static void begin_thread(thread *self) {
    self->begin = be_ticks(), self->begin_ns = be_now_ns();
    be_set(&latest_start, self->begin);
    be_go_on(&self->created, BE_THREAD_CREATE, 0, self->begin);
    self->id = be_thread_id();
    pthread_setspecific(ending_key, self);
}

static void *run_thread(void *data) {
    thread *self = data;
    begin_thread(self);
    return self->routine(self->argument);
}

static int run_c11_thread(void *data) {
    thread *self = data;
    begin_thread(self);
    return self->c11_routine(self->argument);
}

static void make_key(void) {
    pthread_key_create(&ending_key, end_thread);
}

typedef struct creation {
    be_probe_site *site;
    thread *thread; /* NULL: it runs unwatched */
    uint64_t begin;
} creation;

static creation prepare(const void *caller, void *argument) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    be_probe_start();
    creation c = {be_probe.process && !be_self.busy ? be_site_here(BE_THREAD_CREATE, caller) : NULL,
                  NULL, 0};
    if (!c.site)
        return c;
    pthread_once(&once, make_key);
    for (thread *place = alive; !c.thread && place < alive + MOST_ALIVE; place++)
        if (!place->process &&
            atomic_compare_exchange_strong(&place->process, &(unsigned){0}, be_probe.number))
            c.thread = place;
    c.begin = be_ticks();
    if (c.thread) {
        c.thread->site = c.site, c.thread->argument = argument;
        be_arrive(&c.thread->created, c.begin);
    }
    return c;
}

static int finish(creation c, int failure) {
    if (failure && c.thread)
        c.thread->process = 0;
    if (failure || !c.site)
        return failure;
    const uint64_t end = be_ticks();
    be_add(&c.site->batches, be_self.joined || be_get(&c.site->calls) == 0);
    be_add(&c.site->calls, 1);
    be_add(&c.site->overhead, be_since(c.begin, end));
    be_count(c.site, BE_THREAD_CREATE, c.begin, end);
    be_self.delays[BE_THREAD_CREATE] += be_since(c.begin, end);
    be_self.created++, be_self.joined = false;
    return 0;
}

/* The join is charged to the line that created the thread. */
static int joined(pthread_t handle, uint64_t begin, int failure) {
    const uint64_t end = be_ticks();
    const ending *left = &endings[be_mix(handle) % ENDINGS];
    if (failure || !be_auditing())
        return failure;
    be_self.blocked += be_since(begin, end), be_self.joined = true;
    if (left->handle == handle) {
        be_add(&left->site->overhead, be_go_on(&left->meeting, BE_THREAD_CREATE, begin, end));
        be_count(left->site, BE_THREAD_JOIN, begin, end);
    }
    return 0;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved names */

BE_EXPORT int pthread_create(pthread_t *handle, const pthread_attr_t *attributes,
                             void *(*routine)(void *), void *argument) {
    const creation c = prepare(BE_CALLER, argument);
    if (c.thread)
        c.thread->routine = routine, routine = run_thread, argument = c.thread;
    return finish(c, BE_NEXT(pthread_create)(handle, attributes, routine, argument));
}

BE_EXPORT int thrd_create(thrd_t *handle, thrd_start_t routine, void *argument) {
    const creation c = prepare(BE_CALLER, argument);
    if (c.thread)
        c.thread->c11_routine = routine, routine = run_c11_thread, argument = c.thread;
    return finish(c, BE_NEXT(thrd_create)(handle, routine, argument));
}

BE_EXPORT int pthread_join(pthread_t handle, void **result) {
    const uint64_t begin = be_ticks();
    return joined(handle, begin, BE_NEXT(pthread_join)(handle, result));
}

BE_EXPORT int thrd_join(thrd_t handle, int *result) {
    const uint64_t begin = be_ticks();
    return joined(handle, begin, BE_NEXT(thrd_join)(handle, result));
}

/* After vfork, the memory is still the parent's. */
__attribute__((destructor)) static void end_process(void) {
    be_probe_process *process = be_probe.process;
    if (!be_probe.audits || process->pid != getpid() || process->end)
        return;
    const uint64_t end = be_ticks();
    const int64_t end_ns = be_now_ns(), life_ns = end_ns - be_probe.begin_ns;
    for (const thread *other = alive; other < alive + MOST_ALIVE && other->site; other++) {
        if (other->process == be_probe.number && other->id) {
            add_time(&other->site->threads, other->id, end_ns - other->begin_ns);
            be_add_span(other->site, BE_THREAD_LIFE, other->id, other->begin, end);
        }
    }
    const uint64_t slept_ns = add_time(&process->main_thread, (uint32_t)process->pid, life_ns);
    note_sleep(be_thread_id() == (uint32_t)process->pid ? slept_ns : 0);
    memcpy(process->delays, be_self.delays, sizeof process->delays);
    be_note_usage();
    process->end = end;
}

BE_EXPORT void _exit(int status) {
    end_process();
    BE_NEXT(_exit)(status);
    __builtin_unreachable();
}

BE_EXPORT void _Exit(int status) {
    _exit(status);
}

BE_EXPORT void quick_exit(int status) {
    end_process();
    BE_NEXT(quick_exit)(status);
    __builtin_unreachable();
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
