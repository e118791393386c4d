/* A worker's life: serving calls, and between them spinning, dozing or sleeping. */
#include "runtime/pool/steps.h"

/* How long a worker leaves the others' shares alone. In a run of short calls the next comes first.
 */
static const int64_t patience_ns = 1500;
/* A doze that is shorter saves nothing. */
static const int64_t least_doze_ns = 50000;
/* On a contended CPU it takes no pieces. It dozes, and then spins to see whether the CPU is its
 * own.
 */
static const int64_t first_bench_ns = 50000000, bench_ns = 200000000;
/* How often it makes sure that a caller which was expected to compute has not gone to sleep. */
static const int64_t looking_ns = 100000;
static const int64_t slowest_waking_ns = 200000;

enum { SPIN_ON = 0 };

typedef struct life {
    be_worker *worker;
    be_pool *pool;
    unsigned index;
    uint64_t served;
    int64_t spin_ns;  /* that the last joined call allowed */
    int64_t probe_ns; /* when to try a contended CPU again; 0: it is not contended */
    int64_t looked_ns,
        caller_cpu_ns; /* when it last read the caller's CPU time, and what that was */
    be_cpu_contention contention;
    be_thread_environment environment;
} life;

/* Relaxed, here and wherever it is set: it only says who had better stay out. */
static bool is_contended(const life *self) {
    return atomic_load_explicit(&self->worker->contended, memory_order_relaxed);
}

static void set_contended(life *self, bool contended) {
    self->probe_ns = 0;
    if (is_contended(self) != contended)
        atomic_store_explicit(&self->worker->contended, contended, memory_order_relaxed);
}

static bool wants(const life *self, uint64_t ticket) {
    return ticket != self->served && self->index < be_ticket_threads(ticket) &&
           (!be_ticket_pieces(ticket) || ticket & BE_TICKET_ALL_HANDS || !is_contended(self));
}

/* Threads beyond the CPUs crowd each other, which is what was asked for. */
static void watch_cpu(life *self, int64_t now_ns) {
    if (!be_cpu_contention_due(&self->contention, now_ns) ||
        self->pool->threads > self->pool->usable_cpus)
        return;
    be_cpu_contention_judge(&self->contention, be_usage_read(now_ns));
    const int streak = self->contention.streak;
    if (is_contended(self) && streak > 0)
        self->probe_ns = now_ns + bench_ns;
    else if (streak >= 2 || streak <= -3)
        set_contended(self, streak > 0);
}

static int64_t hint(const atomic_int_least64_t *value) {
    return atomic_load_explicit(value, memory_order_relaxed);
}

static int64_t bench_until(life *self, int64_t now_ns) {
    const int64_t ended_ns = hint(&self->pool->hints.ended_ns);
    if (ended_ns && now_ns - ended_ns > bench_ns) {
        set_contended(self, false);
        return BE_FOR_EVER;
    }
    if (!self->probe_ns) {
        self->probe_ns = now_ns + first_bench_ns;
        self->contention.streak = 0;
    }
    return now_ns < self->probe_ns ? self->probe_ns : SPIN_ON;
}

static bool caller_has_stopped(life *self, int64_t ended_ns, int64_t now_ns) {
    if (now_ns - self->looked_ns < looking_ns)
        return false;
    const int64_t cpu_ns =
        be_clock_ns(atomic_load_explicit(&self->pool->hints.caller_clock, memory_order_relaxed));
    if (self->looked_ns > ended_ns && 4 * (cpu_ns - self->caller_cpu_ns) < now_ns - self->looked_ns)
        return true;
    self->looked_ns = now_ns, self->caller_cpu_ns = cpu_ns;
    return false;
}

/* When to wake from the sleep that it should now begin, or SPIN_ON. */
static int64_t sleep_until(life *self, int64_t idle_ns, int64_t now_ns) {
    const be_rest_hints *hints = &self->pool->hints;
    if (is_contended(self))
        return bench_until(self, now_ns);
    if (!be_ticket_pieces(self->served))
        return idle_ns < self->spin_ns ? SPIN_ON : BE_FOR_EVER;
    if (self->index >= atomic_load_explicit(&hints->width, memory_order_relaxed) ||
        be_ticket_threads(self->served) > self->pool->usable_cpus)
        return BE_FOR_EVER;
    const int64_t ended_ns = hint(&hints->ended_ns), rise_ns = hint(&hints->rise_ns);
    /* While the call lasts, its end is unknown, and the next pause can end no sooner than this. */
    if (!ended_ns)
        return idle_ns < self->pool->spin_ns ? SPIN_ON
               : rise_ns                     ? now_ns + BE_MAX(rise_ns, 4 * least_doze_ns)
                                             : BE_FOR_EVER;
    const int64_t gap_ns = now_ns - ended_ns;
    if (gap_ns < hint(&hints->spin_ns) &&
        (gap_ns < self->pool->spin_ns || !caller_has_stopped(self, ended_ns, now_ns)))
        return SPIN_ON;
    if (gap_ns < rise_ns - least_doze_ns)
        return ended_ns + rise_ns;
    return gap_ns < hint(&hints->give_up_ns) ? SPIN_ON : BE_FOR_EVER;
}

/* Relaxed: the figure is an estimate, and the relay only spreads the cost of waking. */
static void answer_call(be_pool *pool, int64_t now_ns) {
    const unsigned threads = atomic_exchange_explicit(&pool->relay, 0, memory_order_relaxed);
    const int64_t took_ns = BE_MIN(now_ns - hint(&pool->called_ns), slowest_waking_ns);
    if (took_ns > 0)
        atomic_store_explicit(&pool->waking_ns, (7 * hint(&pool->waking_ns) + took_ns) / 8,
                              memory_order_relaxed);
    if (threads)
        be_pool_rouse(pool, threads, true, false);
}

/* Its side of the handshake; see steps.h. */
static void fall_asleep(life *self, int64_t until_ns) {
    be_pool *pool = self->pool;
    be_worker *worker = self->worker;
    const unsigned signals = atomic_load(&pool->job_event);
    be_step();
    atomic_store(&worker->state, until_ns == BE_FOR_EVER ? BE_ASLEEP : BE_DOZING);
    be_step();
    if (!wants(self, atomic_load(&pool->ticket)))
        be_cpu_contention_sleep(&self->contention, &pool->job_event, signals,
                                be_worker_bit(worker->index), until_ns);
    be_step();
    if (atomic_exchange(&worker->state, BE_AWAKE) == BE_CALLED)
        answer_call(pool, be_now_ns());
}

/* It cannot miss a joined call, since the caller waits. */
static uint64_t await_ticket(life *self) {
    int64_t since_ns = 0;
    bool spins = be_ticket_pieces(self->served)
                     ? be_ticket_threads(self->served) <= self->pool->usable_cpus
                     : self->spin_ns > 0;
    for (unsigned turn = 1;; turn++) {
        /* Acquire: the job was written before its ticket. */
        const uint64_t ticket = atomic_load_explicit(&self->pool->ticket, memory_order_acquire);
        if (wants(self, ticket))
            return ticket;
        BE_RELAX();
        if (spins && turn % BE_SPIN_TURNS)
            continue;
        const int64_t now_ns = be_now_ns();
        since_ns = since_ns ? since_ns : now_ns;
        /* Relaxed: if the caller misses it, one gap goes unmeasured. */
        if (self->index == 1 && !atomic_load_explicit(&self->pool->paused, memory_order_relaxed))
            atomic_store_explicit(&self->pool->paused, true, memory_order_relaxed);
        if (be_ticket_pieces(self->served) || is_contended(self))
            watch_cpu(self, now_ns);
        const int64_t until_ns = sleep_until(self, now_ns - since_ns, now_ns);
        spins = until_ns == SPIN_ON;
        if (spins)
            be_pool_give_way(self->pool, ticket, self->index);
        else
            fall_asleep(self, until_ns);
    }
}

/* Where each share is one piece, the caller alone picks up those of late workers. */
static void take_part(life *self, uint64_t ticket) {
    be_hand hand = {.pool = self->pool,
                    .ticket = ticket,
                    .index = self->index,
                    .share = atomic_load_explicit(&self->worker->share, memory_order_relaxed),
                    .job = &self->pool->job,
                    .environment = &self->environment};
    be_hand_run_own(&hand);
    if (be_ticket_pieces(ticket) == 1 && (ticket >> BE_TICKET_CALL_SHIFT) % 64)
        return;
    int64_t now_ns = be_now_ns();
    if (be_ticket_pieces(ticket) > 1) {
        const int64_t until_ns = now_ns + (ticket & BE_TICKET_EAGER ? 0 : patience_ns);
        /* Relaxed: await_ticket reads it again. */
        for (unsigned turn = 1;
             now_ns < until_ns &&
             atomic_load_explicit(&self->pool->ticket, memory_order_relaxed) == ticket;
             turn++) {
            BE_RELAX();
            now_ns = turn % 16 ? now_ns : be_now_ns();
        }
        be_hand_help(&hand);
    }
    watch_cpu(self, now_ns);
}

void *be_worker_main(void *argument) {
    be_worker *worker = argument;
    life self = {.worker = worker,
                 .pool = worker->pool,
                 .index = worker->index,
                 .environment.locale = LC_GLOBAL_LOCALE};

    for (;;) {
        self.served = await_ticket(&self);
        be_step();
        if (be_ticket_pieces(self.served)) {
            take_part(&self, self.served);
            continue;
        }
        /* After a joined call it sets no alarm, and so could not try its CPU again. */
        set_contended(&self, false);
        if (!be_pool_serve(self.pool, self.served, worker->index, &self.environment, &self.spin_ns))
            return NULL;
    }
}
