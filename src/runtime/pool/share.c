/* The caller's side of a shared call: how finely to cut it, whom to wake, and when to stop waiting
 * for a worker and do its share instead. */
#include "runtime/pool/pool.h"
#include "runtime/pool/steps.h"

#include <math.h>

/* A claim costs about 10 ns, and 100 ns on another's share. A share that is shorter than three
 * pieces is not worth cutting. Where the caller may have to run every share, pieces are larger. */
static const double piece_ns = 400, lonely_piece_ns = 2000;
/* How long the caller leaves a worker's share alone. Taking it moves its data between caches. */
static const int64_t patience_ns = 1000, whole_share_patience_ns = 2500;
/* Cuts are moved to round numbers by at most this much work, for vectors and cache lines. */
static const double block_ns = 100;
/* Waking costs the waker microseconds a thread. Beyond so much work it pays to do that at once. */
static const double wake_all_ns = 1e6;
/* Beyond so much work for each thread, half a CPU is worth the stalls that come with it. */
static const double all_hands_ns = 16e6;
/* A narrow call does not send the other workers to sleep, unless so many more follow. */
enum { NARROW_CALLS = 8 };
/* Reading the clock would show in a run of calls too short to cut, so only one in so many is timed.
 */
enum { TIMED_BRIEF_CALLS = 16 };

/* One that sleeps with no alarm would never try its CPU again, so it is woken like any other. */
static bool is_benched(const be_worker *worker, unsigned state) {
    return state != BE_ASLEEP && atomic_load_explicit(&worker->contended, memory_order_relaxed);
}

/* Relaxed, here and in the roll call: a worker whose state is misjudged is only late, and nobody
 * waits for it. The futex's word orders the rest. */
void be_pool_rouse(be_pool *pool, unsigned threads, bool all, bool contended_too) {
    unsigned bits = 0;
    for (unsigned i = 1; i < threads && (all || !bits); i++) {
        be_worker *worker = &pool->workers[i];
        unsigned state = atomic_load_explicit(&worker->state, memory_order_relaxed);
        if (state < BE_DOZING || (!contended_too && is_benched(worker, state)))
            continue;
        if (!all)
            atomic_store_explicit(&pool->relay, threads, memory_order_relaxed);
        be_step();
        if (atomic_compare_exchange_strong(&worker->state, &state, BE_CALLED))
            bits |= be_worker_bit(i);
        else if (!all)
            atomic_store_explicit(&pool->relay, 0, memory_order_relaxed);
    }
    if (!bits)
        return;
    atomic_store_explicit(&pool->called_ns, be_now_ns(), memory_order_relaxed);
    be_futex_signal(&pool->job_event, bits);
}

typedef struct roll {
    unsigned in_state[BE_ASLEEP + 1], contended;
} roll;

static roll call_roll(const be_pool *pool, unsigned threads) {
    roll found = {0};
    for (unsigned i = 1; i < threads; i++) {
        const be_worker *worker = &pool->workers[i];
        const unsigned state = atomic_load_explicit(&worker->state, memory_order_relaxed);
        ++*(is_benched(worker, state) ? &found.contended : &found.in_state[state]);
    }
    return found;
}

/* Where some workers are left out, the others' shares close up, so that nobody has to look for
 * work. */
static void deal(be_pool *pool, unsigned threads, bool close_up) {
    for (unsigned i = 1, next = 1; i < pool->threads; i++) {
        be_worker *worker = &pool->workers[i];
        const bool out =
            close_up && i < threads &&
            is_benched(worker, atomic_load_explicit(&worker->state, memory_order_relaxed));
        const unsigned share = out ? BE_POOL_MAX_THREADS : next++;
        if (atomic_load_explicit(&worker->share, memory_order_relaxed) != share)
            atomic_store_explicit(&worker->share, share, memory_order_relaxed);
    }
    pool->dealt = close_up;
}

static void publish_rest(be_pool *pool, unsigned threads) {
    be_rest_hints *hints = &pool->hints;
    const be_rest *rest = &pool->predictor.rest;
    if (threads >= atomic_load_explicit(&hints->width, memory_order_relaxed) ||
        pool->calls - pool->widest_call > NARROW_CALLS) {
        atomic_store_explicit(&hints->width, threads, memory_order_relaxed);
        pool->widest_call = pool->calls;
    }
    atomic_store_explicit(&hints->ended_ns, 0, memory_order_relaxed);
    atomic_store_explicit(&hints->spin_ns, rest->spin_ns, memory_order_relaxed);
    atomic_store_explicit(&hints->rise_ns, rest->rise_ns, memory_order_relaxed);
    atomic_store_explicit(&hints->give_up_ns, rest->give_up_ns, memory_order_relaxed);
}

/* Reading the CPU time is a system call, so short gaps go without. */
static bool note_start(be_pool *pool, int64_t now_ns, int64_t spin_ns) {
    clockid_t clock;
    if (spin_ns && now_ns - pool->predictor.ended_ns > spin_ns &&
        pthread_getcpuclockid(pthread_self(), &clock) == 0) {
        atomic_store_explicit(&pool->hints.caller_clock, clock, memory_order_relaxed);
        be_gap_predictor_note_caller(&pool->predictor, now_ns, be_clock_ns(clock));
    }
    return be_gap_predictor_note(&pool->predictor, now_ns, spin_ns);
}

static void publish_end(be_pool *pool, int64_t now_ns) {
    pool->predictor.ended_ns = now_ns;
    atomic_store_explicit(&pool->hints.ended_ns, now_ns, memory_order_relaxed);
}

typedef struct shared_call {
    be_hand hand;
    be_pool_site *site;
    uint64_t count;
    int64_t spin_ns, patience_ns;
    bool ended;
} shared_call;

/* Acquire would do for the results; this is also a step of the caller's falling asleep. */
static unsigned pieces_run_by(const be_hand *hand, unsigned worker) {
    const uint64_t count =
        atomic_load(&hand->pool->workers[worker].finished) ^ be_ticket_call(hand->ticket);
    return be_ticket_call(count) ? 0 : (unsigned)count;
}

static inline bool all_run(const void *context) {
    const be_hand *hand = context;
    const unsigned threads = be_ticket_threads(hand->ticket);
    unsigned run = hand->taken;
    for (unsigned i = 1; i < threads; i++)
        run += pieces_run_by(hand, i);
    return run == be_ticket_shares(hand->ticket) * be_ticket_pieces(hand->ticket);
}

/* Returns about when the call ended. A quick one costs no reading of the clock after its end. */
static int64_t finish(shared_call *call) {
    be_hand *hand = &call->hand;
    int64_t now_ns = be_now_ns();
    const int64_t until_ns = now_ns + call->patience_ns;
    for (unsigned turn = 1; now_ns < until_ns; turn++) {
        if (all_run(hand))
            return now_ns;
        BE_RELAX();
        if (turn % 16 == 0)
            now_ns = be_now_ns();
    }
    be_hand_help(hand);
    be_pool_await(hand->pool, hand->ticket, call->spin_ns, all_run, hand);
    return be_now_ns();
}

/* When a range has thrown, the rest are dropped, and those that are running are waited for. */
static void abandon(shared_call *call) {
    if (call->ended)
        return;
    call->hand.skips = true;
    finish(call);
}

/* Both estimates of the work can only be too high: the first if some threads came late, and the
 * second if the caller had the slow pieces. */
static be_pool_outcome learn(const shared_call *call, double elapsed_ns) {
    const be_hand *hand = &call->hand;
    const unsigned threads = be_ticket_threads(hand->ticket), each = be_ticket_pieces(hand->ticket);
    unsigned hands = 1, most = hand->taken;
    for (unsigned i = 1; i < threads; i++) {
        const unsigned run = pieces_run_by(hand, i);
        hands += run > 0;
        most = BE_MAX(most, run);
    }
    const double work_ns =
        elapsed_ns *
        (hand->taken > each
             ? BE_MIN(hands, (double)(be_ticket_shares(hand->ticket) * each) / hand->taken)
             : hands);
    call->site->item_ns = work_ns / (double)call->count;
    call->site->uneven = most > each + each / 8 + 1;
    return (be_pool_outcome){work_ns, hands};
}

/* Sets the job's blocks, and returns the pieces of a share. */
static unsigned cut(be_pool_job *job, const be_pool_site *site, unsigned threads, double work_ns,
                    bool lonely) {
    const uint64_t items = job->count / threads;
    while (site->rounds_cuts && job->chunk < 6 && items >> job->chunk >= 32 &&
           site->item_ns * (double)(2U << job->chunk) < block_ns)
        job->chunk++;
    const double pieces = work_ns / (threads * (lonely ? lonely_piece_ns : piece_ns));
    return pieces < 3
               ? 1
               : (unsigned)BE_MIN(pieces, (double)BE_MIN(items >> job->chunk, BE_MOST_PIECES));
}

/* For this call, if they can come in time; for the next, if that should follow closely; and if a
 * pause can be foreseen, so that those without an alarm set one. */
static bool pays_to_wake(be_pool *pool, const roll *workers, double work_ns, bool close) {
    const double waking_ns = (double)atomic_load_explicit(&pool->waking_ns, memory_order_relaxed);
    const unsigned asleep = workers->in_state[BE_ASLEEP];
    if (asleep + workers->in_state[BE_DOZING] == 0 ||
        (work_ns < wake_all_ns && atomic_load_explicit(&pool->relay, memory_order_relaxed)))
        return false;
    return close || (asleep && pool->predictor.rest.rise_ns) ||
           work_ns / (1 + workers->in_state[BE_AWAKE]) > 1.5 * waking_ns + 10000;
}

static be_pool_outcome run_alone(be_pool *pool, be_pool_site *site, const be_pool_job *job,
                                 int64_t start_ns) {
    job->fn(job->context, 0, job->count, 0);
    const int64_t end_ns = be_now_ns();
    publish_end(pool, end_ns);
    site->item_ns = (double)(end_ns - start_ns) / (double)job->count;
    return (be_pool_outcome){(double)(end_ns - start_ns), 1};
}

/* Whole shares, for workers that were spinning just now. */
static void run_briefly(be_pool *pool, be_pool_site *site, unsigned threads, be_pool_job *job) {
    job->chunk = job->count >> site->block_log >= threads ? site->block_log : 0;
    __attribute__((cleanup(abandon))) shared_call call = {
        .hand = {.pool = pool,
                 .ticket = be_pool_post(pool, threads | 1 << BE_TICKET_PIECES_SHIFT, job),
                 .job = job},
        .spin_ns = pool->spin_ns};
    site->untimed--;
    be_hand_run_own(&call.hand);
    for (unsigned turn = 0; turn < BE_SPIN_TURNS && !(call.ended = all_run(&call.hand)); turn++)
        BE_RELAX();
    if (call.ended)
        return;
    site->untimed = 0;
    publish_end(pool, finish(&call));
    call.ended = true;
}

/* Who is to take part in a call. */
typedef struct team {
    unsigned threads, shares;
    double work_ns;
    bool ready; /* all who have a share are spinning */
    bool lonely, all_hands, wake;
    int64_t spin_ns, start_ns;
} team;

/* With every worker spinning, the ticket goes out first, and the bookkeeping hides behind it. */
static be_pool_outcome run_together(be_pool *pool, be_pool_site *site, be_pool_job job, team c) {
    const unsigned pieces = cut(&job, site, c.shares, c.work_ns, c.lonely);
    const bool eager = !c.ready || site->uneven, brief = c.ready && c.spin_ns &&
                                                         c.shares == c.threads &&
                                                         c.work_ns < 3 * piece_ns * c.shares;
    const unsigned low_bits = c.threads | pieces << BE_TICKET_PIECES_SHIFT |
                              (c.threads - c.shares) << BE_TICKET_MISSING_SHIFT |
                              (eager ? BE_TICKET_EAGER : 0U) |
                              (c.all_hands ? BE_TICKET_ALL_HANDS : 0U);
    site->untimed = brief ? TIMED_BRIEF_CALLS - 1 : 0;
    site->block_log = (unsigned)job.chunk;
    __attribute__((cleanup(abandon))) shared_call call = {
        .hand = {.pool = pool, .ticket = be_pool_post(pool, low_bits, &job), .job = &job},
        .site = site,
        .count = job.count,
        .spin_ns = c.spin_ns,
        .patience_ns = eager         ? 0
                       : pieces == 1 ? whole_share_patience_ns
                                     : patience_ns};
    if (c.wake)
        be_pool_rouse(pool, c.threads, c.work_ns >= wake_all_ns || c.threads == 2, c.all_hands);
    if (c.ready || c.wake)
        c.start_ns = be_now_ns(); /* the waking is no part of the work */
    if (c.ready) {
        note_start(pool, c.start_ns, c.spin_ns);
        publish_rest(pool, c.threads);
    }
    be_hand_run_own(&call.hand);
    const int64_t end_ns = finish(&call);
    call.ended = true;
    publish_end(pool, end_ns);
    if (brief && atomic_load_explicit(&pool->paused, memory_order_relaxed))
        atomic_store_explicit(&pool->paused, false, memory_order_relaxed);
    return learn(&call, (double)BE_MAX(1, end_ns - c.start_ns));
}

/* Work of unknown length is taken to be endless. */
__attribute__((noinline)) static be_pool_outcome share(be_pool *pool, be_pool_site *site,
                                                       unsigned threads, be_pool_job job) {
    const roll workers = call_roll(pool, threads);
    const unsigned awake = workers.in_state[BE_AWAKE];
    team c = {.threads = threads,
              .work_ns = site->item_ns > 0 ? site->item_ns * (double)job.count : INFINITY,
              .spin_ns = threads > pool->usable_cpus ? 0 : pool->spin_ns};
    c.all_hands = workers.contended && c.work_ns > all_hands_ns * (threads - workers.contended);
    c.shares =
        c.all_hands || workers.contended > BE_MOST_MISSING ? threads : threads - workers.contended;
    c.ready = awake && awake + 1 == c.shares && !c.all_hands;
    c.lonely = !c.ready && 2 * awake + 2 <= c.shares;
    if (!c.ready) {
        const bool close = note_start(pool, c.start_ns = be_now_ns(), c.spin_ns);
        c.wake = c.all_hands || pays_to_wake(pool, &workers, c.work_ns, close);
        publish_rest(pool, threads);
        if (!c.wake && awake + workers.in_state[BE_CALLED] == 0)
            return run_alone(pool, site, &job, c.start_ns);
    }
    if (c.shares < threads || pool->dealt)
        deal(pool, threads, c.shares < threads);
    return run_together(pool, site, job, c);
}

/* A call that has thrown has not published its end. */
static void let_go(be_pool *const *pool) {
    if (!atomic_load_explicit(&(*pool)->hints.ended_ns, memory_order_relaxed))
        publish_end(*pool, be_now_ns());
    be_pool_release(pool);
}

be_pool_outcome be_pool_share(be_pool *pool, be_pool_site *site, unsigned threads, uint64_t count,
                              be_pool_fn *fn, void *context) {
    threads = pool ? (unsigned)BE_MIN(BE_MIN(threads, pool->threads), count) : 1;
    if (threads < 2 || !be_pool_acquire(pool)) {
        if (count)
            fn(context, 0, count, 0);
        return (be_pool_outcome){0};
    }
    __attribute__((cleanup(let_go), unused)) be_pool *const held = pool;
    be_pool_job job = {.fn = fn, .context = context, .count = count};
    if (site->untimed && threads <= pool->usable_cpus &&
        !atomic_load_explicit(&pool->paused, memory_order_relaxed)) {
        run_briefly(pool, site, threads, &job);
        return (be_pool_outcome){site->item_ns * (double)count, threads};
    }
    if (pool->predictor.ended_ns - pool->reviewed_ns > BE_CONTENTION_WINDOW_NS)
        be_pool_review(pool, be_now_ns());
    return share(pool, site, threads, job);
}

bool be_pool_is_busy(const be_pool *pool) {
    /* Relaxed: it is a guess, and be_pool_acquire decides. */
    return pool && atomic_load_explicit(&pool->busy, memory_order_relaxed);
}

void be_pool_expect(be_pool *pool, int64_t gap_ns) {
    if (!pool || !be_pool_acquire(pool))
        return;
    pool->predictor.busy_spin_ns = 0;
    for (unsigned i = 0; i < BE_REMEMBERED_GAPS; i++) {
        pool->predictor.ended_ns = 1;
        be_gap_predictor_note(&pool->predictor, 1 + gap_ns, pool->spin_ns);
    }
    pool->predictor.ended_ns = be_now_ns();
    be_pool_release(&pool);
}
