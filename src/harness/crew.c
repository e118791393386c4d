#include "harness/crew.h"

#include "base/clock.h"
#include "harness/threads.h"
#include "harness/watch.h"
#include "runtime/machine/mask.h"

#include <stdalign.h>
#include <stdlib.h>

static const double warm_up_ns = 200e3, window_ns = 1.5e6;
/* Where threads outnumber the CPUs, a window has to span several of the scheduler's own turns. */
static const double crowded_window_ns = 8e6, longest_window_ns = 100e6;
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

be_status be_crew_open(be_crew *crew, be_rig *whole, unsigned count, be_error *error) {
    *crew =
        (be_crew){.whole = whole, .members = aligned_alloc(BE_LINE_BYTES, count * sizeof(member))};
    if (!crew->members)
        return BE_NO_MEMORY(error);
    for (; crew->count < count; crew->count++) {
        member *next = &crew->members[crew->count];
        *next = (member){.rig.gpu = whole->gpu};
        next->rig.gpu.stream_count = 0, next->rig.gpu.sleeping_event = NULL;
        BE_TRY(be_machine_share(&whole->machine, crew->count, count, &next->rig.machine, error));
    }
    return be_pool_create_on(&whole->machine,
                             &(be_pool_options){.threads = count, .pin = BE_PIN_NONE},
                             &crew->threads, error);
}

void be_crew_close(be_crew *crew) {
    be_pool_destroy(crew->threads);
    for (unsigned i = 0; i < crew->count; i++) {
        be_gpu *own = &crew->members[i].rig.gpu, *whole = &crew->whole->gpu;
        whole->touched |= own->touched;
        if (own->started && !whole->started)
            whole->started = true, whole->startup_ns = own->startup_ns;
        be_gpu_stop(own);
        be_machine_free(&crew->members[i].rig.machine);
    }
    free(crew->members);
    *crew = (be_crew){0};
}

be_rig *be_crew_rig(const be_crew *crew, unsigned index) {
    return &crew->members[index].rig;
}

typedef struct errand {
    const be_crew *crew;
    be_member_fn *fn;
    void *context;
} errand;

/* CUDA keeps a current device for each thread. */
static void run_errand(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    (void)begin, (void)end;
    const errand *e = context;
    member *own = &e->crew->members[worker];
    const be_gpu *gpu = &own->rig.gpu;
    own->status = gpu->started && gpu->device > 0
                      ? BE_GPU(gpu, &own->error, start_context, gpu->device)
                      : BE_OK;
    if (own->status == BE_OK)
        own->status = e->fn(e->context, worker, &own->error);
}

be_status be_crew_each(be_crew *crew, unsigned count, be_member_fn *fn, void *context,
                       be_error *error) {
    be_watch_hold(true);
    be_pool_for(crew->threads, count, count, 0, run_errand, &(errand){crew, fn, context});
    be_watch_hold(false);
    for (unsigned i = 0; i < count; i++)
        if (crew->members[i].status != BE_OK)
            return BE_FAIL(error, crew->members[i].status, "%s", crew->members[i].error.message);
    return BE_OK;
}

/* Relaxed: the counters only say when to stop, and the pool's join publishes the results. */
typedef struct turn {
    const be_shift *shift;
    double window_ns;
    atomic_uint warm, finished;
    atomic_bool failed;
} turn;

static be_status take_steps(const be_shift *shift, unsigned index, member *tally, be_error *error) {
    double own_ns = 0;
    int64_t mark_ns = be_now_ns();
    const double clock_ns = be_lap_ns(&mark_ns);
    BE_TRY(shift->step(shift->context, index, 1, &own_ns, error));
    const double wall_ns = fmax(1, be_lap_ns(&mark_ns) - clock_ns),
                 one_ns = shift->self_timed ? own_ns : wall_ns;
    const uint64_t batch = 4 * wall_ns < batch_ns ? (uint64_t)(batch_ns / (wall_ns + 10)) : 0;
    own_ns = 0;
    mark_ns = be_now_ns();
    if (batch)
        BE_TRY(shift->step(shift->context, index, batch, &own_ns, error));
    if (!tally)
        return BE_OK;
    tally->counted_ns += one_ns + (batch && !shift->self_timed ? be_since_ns(mark_ns) : own_ns);
    tally->steps += 1 + (double)batch;
    be_latencies_add(&tally->latencies, one_ns);
    return BE_OK;
}

static be_status go_on_for(turn *t, unsigned index, member *tally, double length_ns,
                           be_error *error) {
    const int64_t start_ns = be_now_ns();
    /* One long batch says little where the callers take unfair turns at a lock. */
    const double least_steps = t->shift->jobs > 1 ? 3 : 1;
    do
        BE_TRY(take_steps(t->shift, index, tally, error));
    while (be_since_ns(start_ns) < length_ns || (tally && tally->steps < least_steps));
    return BE_OK;
}

/* One that is shut out gets through only when the others stop calling. */
static be_status go_on_until_all(turn *t, unsigned index, atomic_uint *arrived, be_error *error) {
    const int64_t start_ns = be_now_ns();
    atomic_fetch_add_explicit(arrived, 1, memory_order_relaxed);
    for (uint64_t steps = 0;
         atomic_load_explicit(arrived, memory_order_relaxed) < t->shift->callers &&
         !atomic_load_explicit(&t->failed, memory_order_relaxed);
         steps++) {
        if (steps < PATIENT_STEPS || be_since_ns(start_ns) < PATIENT_WINDOWS * t->window_ns)
            BE_TRY(take_steps(t->shift, index, NULL, error));
        else
            be_sleep_ns(POLL_NS);
    }
    return BE_OK;
}

/* Each goes on calling before and after its window, so that every counted call meets all the other
 * callers. */
static be_status call_throughout(turn *t, unsigned index, member *own, be_error *error) {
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
    turn *t = context;
    member *own = &t->shift->crew->members[index];
    be_mask mask;
    const bool bound = t->shift->binds && be_mask_get(pthread_self(), &mask) &&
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

be_status be_shift_turn(be_shift *shift, double *call_ns, be_error *error) {
    const double cpus = shift->crew->whole->machine.usable_cpus,
                 load = shift->callers * BE_MAX(1, shift->threads) / cpus;
    turn t = {.shift = shift,
              .window_ns =
                  load > 1 ? fmin(load * crowded_window_ns, longest_window_ns) : window_ns};
    const double before_ns = process_cpu_ns();
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_crew_each(shift->crew, shift->callers, work, &t, error));
    const double used_ns = process_cpu_ns() - before_ns,
                 process_cpus = used_ns / be_since_ns(start_ns);
    double rate = 0, wall_rate = 0, member_cpus = 0;
    for (const member *own = shift->crew->members; own < shift->crew->members + shift->callers;
         own++) {
        rate += own->steps * BE_MAX(1, shift->jobs) / own->counted_ns;
        wall_rate += own->steps * BE_MAX(1, shift->jobs) / own->window_ns;
        member_cpus += own->cpu_ns / own->window_ns;
        be_latencies_merge(&shift->latencies, &own->latencies);
    }
    *call_ns = shift->callers / rate;
    /* The process's time also has the crew's own waking and waiting in it. */
    shift->cpu_ns += fmin(cpus, shift->threads > 1 ? process_cpus : member_cpus) / wall_rate;
    return BE_OK;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    return be_shift_turn(self, elapsed_ns, error);
}

static void leave(void *self) {
    const be_shift *shift = self;
    if (shift->leave)
        be_crew_each(shift->crew, shift->callers, shift->leave, shift->context, &(be_error){""});
}

static be_status enter(void *self, be_error *error) {
    const be_shift *shift = self;
    const be_status status = shift->enter ? be_crew_each(shift->crew, shift->callers, shift->enter,
                                                         shift->context, error)
                                          : BE_OK;
    if (status != BE_OK)
        leave(self);
    return status;
}

static int64_t cpu_ns(void *self) {
    return (int64_t)((const be_shift *)self)->cpu_ns;
}

be_timed be_shift_timed(be_shift *shift) {
    return (be_timed){.self = shift,
                      .run = run,
                      .enter = enter,
                      .leave = leave,
                      .cpu_ns = cpu_ns,
                      .self_timed = true,
                      .single = true};
}

void be_shift_describe(const be_shift *shift, be_measurement *measurement) {
    measurement->callers = shift->callers;
    measurement->call_median_ns = be_latencies_at(&shift->latencies, 0.5);
    measurement->call_p99_ns = be_latencies_at(&shift->latencies, 0.99);
}
