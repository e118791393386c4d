#include "subjects/workload/caller_threads.h"

#include "base/clock.h"
#include "harness/process/watch.h"
#include "harness/timing/threads.h"
#include "runtime/machine/mask.h"

#include <stdalign.h>
#include <stdlib.h>

static const double warm_up_ns = 200e3, window_ns = 1.5e6;
/* Where threads outnumber the CPUs, a window has to span several of the scheduler's own turns. */
static const double shared_window_ns = 8e6, longest_window_ns = 100e6;
/* Shorter steps are mostly timed in batches, and only some of them alone. */
static const double batch_ns = 20e3;
/* A caller that is so many windows and steps behind is being shut out, as by an unfair lock. */
enum { PATIENT_WINDOWS = 100, PATIENT_STEPS = 16, POLL_NS = 100000 };

typedef struct be_member {
    alignas(BE_LINE_BYTES) be_rig rig;
    be_status status;
    be_error error;
    double steps, counted_ns;
    double window_ns, cpu_ns; /* with what it does between its calls */
    be_latencies latencies;
} member;

be_status be_caller_threads_open(be_caller_threads *team, be_rig *whole, unsigned count,
                                 be_error *error) {
    *team = (be_caller_threads){.whole = whole,
                                .members = aligned_alloc(BE_LINE_BYTES, count * sizeof(member))};
    if (!team->members)
        return BE_NO_MEMORY(error);
    for (; team->count < count; team->count++) {
        member *next = &team->members[team->count];
        *next = (member){.rig.gpu = whole->gpu};
        next->rig.gpu.stream_count = 0, next->rig.gpu.sleeping_event = NULL;
        BE_TRY(be_machine_share(&whole->machine, team->count, count, &next->rig.machine, error));
    }
    return be_pool_create_on(&whole->machine,
                             &(be_pool_options){.threads = count, .pin = BE_PIN_NONE},
                             &team->threads, error);
}

void be_caller_threads_close(be_caller_threads *team) {
    be_pool_destroy(team->threads);
    for (unsigned i = 0; i < team->count; i++) {
        be_gpu *own = &team->members[i].rig.gpu, *whole = &team->whole->gpu;
        whole->touched |= own->touched;
        if (own->started && !whole->started)
            whole->started = true, whole->startup_ns = own->startup_ns;
        be_gpu_stop(own);
        be_machine_free(&team->members[i].rig.machine);
    }
    free(team->members);
    *team = (be_caller_threads){0};
}

be_rig *be_caller_threads_rig(const be_caller_threads *team, unsigned index) {
    return &team->members[index].rig;
}

typedef struct errand {
    const be_caller_threads *team;
    be_member_fn *fn;
    void *context;
} errand;

/* CUDA keeps a current device for each thread. */
static void run_errand(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)begin, (void)end;
    const errand *e = context;
    member *own = &e->team->members[worker];
    const be_gpu *gpu = &own->rig.gpu;
    own->status = gpu->started && gpu->device > 0
                      ? BE_GPU(gpu, &own->error, start_context, gpu->device)
                      : BE_OK;
    if (own->status == BE_OK)
        own->status = e->fn(e->context, worker, &own->error);
}

be_status be_caller_threads_each(be_caller_threads *team, unsigned count, be_member_fn *fn,
                                 void *context, be_error *error) {
    be_watch_hold(true);
    be_pool_for(team->threads, count, count, 0, run_errand, &(errand){team, fn, context});
    be_watch_hold(false);
    for (unsigned i = 0; i < count; i++)
        if (team->members[i].status != BE_OK)
            return BE_FAIL(error, team->members[i].status, "%s", team->members[i].error.message);
    return BE_OK;
}

/* Relaxed: the counters only say when to stop, and the pool's join publishes the results. */
typedef struct window {
    const be_concurrent_calls *concurrent;
    double window_ns;
    atomic_uint warm, finished;
    atomic_bool failed;
} window;

static be_status take_steps(const be_concurrent_calls *concurrent, unsigned index, member *tally,
                            be_error *error) {
    double own_ns = 0;
    int64_t mark_ns = be_now_ns();
    const double clock_ns = be_lap_ns(&mark_ns);
    BE_TRY(concurrent->step(concurrent->context, index, 1, &own_ns, error));
    const double wall_ns = fmax(1, be_lap_ns(&mark_ns) - clock_ns),
                 one_ns = concurrent->self_timed ? own_ns : wall_ns;
    const uint64_t batch = 4 * wall_ns < batch_ns ? (uint64_t)(batch_ns / (wall_ns + 10)) : 0;
    own_ns = 0;
    mark_ns = be_now_ns();
    if (batch)
        BE_TRY(concurrent->step(concurrent->context, index, batch, &own_ns, error));
    if (!tally)
        return BE_OK;
    tally->counted_ns +=
        one_ns + (batch && !concurrent->self_timed ? be_since_ns(mark_ns) : own_ns);
    tally->steps += 1 + (double)batch;
    be_latencies_add(&tally->latencies, one_ns);
    return BE_OK;
}

static be_status go_on_for(window *t, unsigned index, member *tally, double length_ns,
                           be_error *error) {
    const int64_t start_ns = be_now_ns();
    /* One long batch says little where the callers take unfair turns at a lock. */
    const double least_steps = t->concurrent->jobs > 1 ? 3 : 1;
    do
        BE_TRY(take_steps(t->concurrent, index, tally, error));
    while (be_since_ns(start_ns) < length_ns || (tally && tally->steps < least_steps));
    return BE_OK;
}

/* One that is shut out gets through only when the others stop calling. */
static be_status go_on_until_all(window *t, unsigned index, atomic_uint *arrived, be_error *error) {
    const int64_t start_ns = be_now_ns();
    atomic_fetch_add_explicit(arrived, 1, memory_order_relaxed);
    for (uint64_t steps = 0;
         atomic_load_explicit(arrived, memory_order_relaxed) < t->concurrent->callers &&
         !atomic_load_explicit(&t->failed, memory_order_relaxed);
         steps++) {
        if (steps < PATIENT_STEPS || be_since_ns(start_ns) < PATIENT_WINDOWS * t->window_ns)
            BE_TRY(take_steps(t->concurrent, index, NULL, error));
        else
            be_sleep_ns(POLL_NS);
    }
    return BE_OK;
}

/* Each goes on calling before and after its window, so that every counted call meets all the other
 * callers. */
static be_status call_throughout(window *t, unsigned index, member *own, be_error *error) {
    own->steps = own->counted_ns = 0, own->latencies = (be_latencies){0};
    BE_TRY(go_on_for(t, index, NULL, warm_up_ns, error));
    BE_TRY(go_on_until_all(t, index, &t->warm, error));
    const int64_t start_ns = be_now_ns(), before_ns = be_clock_ns(CLOCK_THREAD_CPUTIME_ID);
    BE_TRY(go_on_for(t, index, own, t->window_ns, error));
    own->cpu_ns = (double)(be_clock_ns(CLOCK_THREAD_CPUTIME_ID) - before_ns);
    own->window_ns = be_since_ns(start_ns);
    return go_on_until_all(t, index, &t->finished, error);
}

static be_status work(void *context, unsigned index, be_error *error) {
    window *t = context;
    member *own = &t->concurrent->team->members[index];
    be_mask mask;
    const bool bound = t->concurrent->binds && be_mask_get(pthread_self(), &mask) &&
                       be_bind(pthread_self(), own->rig.machine.topology.cpus->os_index);
    const be_status status = call_throughout(t, index, own, error);
    if (status != BE_OK)
        atomic_store_explicit(&t->failed, true, memory_order_relaxed);
    if (bound)
        be_mask_set(pthread_self(), &mask);
    return status;
}

static double process_cpu_ns(void) {
    be_threads running;
    be_running_threads(&running);
    return (double)be_process_cpu_ns(&running);
}

be_status be_concurrent_calls_sample(be_concurrent_calls *concurrent, double *call_ns,
                                     be_error *error) {
    const double cpus = concurrent->team->whole->machine.usable_cpus,
                 load = concurrent->callers * BE_MAX(1, concurrent->threads) / cpus;
    window t = {.concurrent = concurrent,
                .window_ns =
                    load > 1 ? fmin(load * shared_window_ns, longest_window_ns) : window_ns};
    const double before_ns = process_cpu_ns();
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_caller_threads_each(concurrent->team, concurrent->callers, work, &t, error));
    const double used_ns = process_cpu_ns() - before_ns,
                 process_cpus = used_ns / be_since_ns(start_ns);
    double rate = 0, wall_rate = 0, member_cpus = 0;
    for (const member *own = concurrent->team->members;
         own < concurrent->team->members + concurrent->callers; own++) {
        rate += own->steps * BE_MAX(1, concurrent->jobs) / own->counted_ns;
        wall_rate += own->steps * BE_MAX(1, concurrent->jobs) / own->window_ns;
        member_cpus += own->cpu_ns / own->window_ns;
        be_latencies_merge(&concurrent->latencies, &own->latencies);
    }
    *call_ns = concurrent->callers / rate;
    /* The process's time also has the team's own waking and waiting in it. */
    concurrent->cpu_ns +=
        fmin(cpus, concurrent->threads > 1 ? process_cpus : member_cpus) / wall_rate;
    return BE_OK;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    return be_concurrent_calls_sample(self, elapsed_ns, error);
}

static void leave(void *self) {
    const be_concurrent_calls *concurrent = self;
    if (concurrent->leave)
        be_caller_threads_each(concurrent->team, concurrent->callers, concurrent->leave,
                               concurrent->context, &(be_error){""});
}

static be_status enter(void *self, be_error *error) {
    const be_concurrent_calls *concurrent = self;
    const be_status status =
        concurrent->enter ? be_caller_threads_each(concurrent->team, concurrent->callers,
                                                   concurrent->enter, concurrent->context, error)
                          : BE_OK;
    if (status != BE_OK)
        leave(self);
    return status;
}

static int64_t cpu_ns(void *self) {
    return (int64_t)((const be_concurrent_calls *)self)->cpu_ns;
}

be_timed be_concurrent_calls_timed(be_concurrent_calls *concurrent) {
    return (be_timed){.self = concurrent,
                      .run = run,
                      .enter = enter,
                      .leave = leave,
                      .cpu_ns = cpu_ns,
                      .self_timed = true,
                      .single = true};
}

void be_concurrent_calls_describe(const be_concurrent_calls *concurrent,
                                  be_measurement *measurement) {
    measurement->callers = concurrent->callers;
    measurement->call_median_ns = be_latencies_at(&concurrent->latencies, 0.5);
    measurement->call_p99_ns = be_latencies_at(&concurrent->latencies, 0.99);
}
