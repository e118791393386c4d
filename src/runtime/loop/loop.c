/* be_loop_for. A choice is only ever a thread count, and any count gives the right answer, so the
 * choices are read and written relaxed. */
#include "base/clock.h"
#include "base/random.h"
#include "runtime/loop/policy.h"
#include "runtime/loop/site.h"
#include "runtime/loop/team.h"

#include <math.h>

/* Below this level, which is 26 µs, only one call in about so many is timed. */
enum { ALWAYS_TIMED_LEVEL = 7, SAMPLED = 96 };

enum { SERIAL_AND_SAMPLED = BE_LEAST_LEVEL << 1 | 1 };

/* A first call goes on serially until a step this long shows its pace. Asking for the pool takes
 * more proof than using it. */
static const double telling_ns = 2e3, proving_ns = 30e3;

/* While the pool is being made, a call looks for it this often. */
static const double looking_ns = 100e3;

/* A counter in the site would bounce between the threads that call it. */
static _Thread_local int untimed;
static _Thread_local unsigned lots, drawn; /* how many lots it has drawn, and the last */

/* How deeply timed calls are nested. Only the outermost is a part of the program's progress. */
static _Thread_local unsigned depth;

typedef struct call {
    be_site *site;
    be_class *class;
    uint64_t count, work; /* the second gives its class */
    be_pool_fn *fn;
    void *context;
    uint64_t done; /* by its serial start */
} call;

static void run_rest(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    const call *c = context;
    c->fn(c->context, c->done + begin, c->done + end, worker);
}

/* Runs so many more items serially, and returns the time of one. */
static double run_step(call *c, uint64_t items) {
    const int64_t start_ns = be_now_ns();
    items = BE_MIN(items, c->count - c->done);
    run_rest(c, 0, items, 0);
    c->done += items;
    return be_since_ns(start_ns) / (double)items;
}

/* Steps grow until one is long enough to tell. The very first may have paid for cold code. */
static double find_item_ns(call *c) {
    const double enough_ns = be_loop_pool() ? telling_ns : proving_ns;
    double item_ns = 0;
    for (uint64_t step = 1 + c->count / 4096; c->done < c->count;
         step = BE_MIN(4 * step, 1 + c->count / 32)) {
        item_ns = run_step(c, step);
        if (item_ns * (double)step > (c->done == step ? BE_POOL_WORTH_NS : enough_ns))
            break;
    }
    return item_ns;
}

typedef struct timed_call {
    double elapsed_ns, work_ns;
    int64_t end_ns;
    unsigned came;  /* the threads that had a part in it */
    unsigned calls; /* that it stands for */
} timed_call;

/* During a trial the estimates of the calls in it hold still, since they measure its progress. */
static void note(const call *c, timed_call seen) {
    if (!be_class_lock(c->class))
        return;
    struct be_class_facts *facts = &c->class->guarded;
    const bool first = !facts->count;
    facts->count = first ? c->work : facts->count;
    const double scale = (double)c->work / (double)facts->count,
                 sample_ns = fmax(1, seen.work_ns / scale);
    if (first)
        facts->estimate = be_estimate_from(sample_ns);
    else if (be_loop_policy().phase != BE_TRYING ||
             be_level_of(facts->estimate.work_ns) == BE_LEAST_LEVEL)
        be_estimate_note(&facts->estimate, sample_ns, seen.came > 1);
    const double work_ns = scale * facts->estimate.work_ns,
                 serial_ns = facts->estimate.odd_ns > 0 ? seen.work_ns : work_ns;
    facts->saved_ns += seen.came > 1 ? seen.calls * (serial_ns - seen.elapsed_ns) : 0;
    facts->most_came = BE_MAX(facts->most_came, seen.came);
    const unsigned level = be_level_of(facts->estimate.work_ns),
                   choice =
                       level << 1 | (level < ALWAYS_TIMED_LEVEL && facts->estimate.odd_ns == 0);
    atomic_uchar *place = &c->site->choices[be_size_class(c->work)];
    if (atomic_load_explicit(place, memory_order_relaxed) != choice)
        atomic_store_explicit(place, (unsigned char)choice, memory_order_relaxed);
    be_unlock(&c->class->lock);
    if (be_band_of(level) > 0)
        be_policy_see(depth == 1 ? &c->class->mark : NULL, level, work_ns, seen.calls, seen.end_ns);
}

/* A program may call a huge loop only once, so such a call takes the pool as soon as it is there.
 */
static void run_in_steps(call *c) {
    const int64_t start_ns = be_now_ns();
    double item_ns = find_item_ns(c);
    while (!be_loop_pool() && item_ns * (double)(c->count - c->done) > BE_POOL_WORTH_NS &&
           be_loop_ask_for_pool())
        item_ns = fmin(item_ns,
                       run_step(c, 1 + (uint64_t)fmin(looking_ns / item_ns, (double)c->count / 8)));
    const uint64_t left = c->count - c->done;
    const unsigned threads = be_threads_at(be_level_of(item_ns * (double)left),
                                           be_loop_policy().reversed, BE_POOL_MAX_THREADS),
                   came = be_pool_share(be_loop_pool(), &(be_pool_site){.item_ns = item_ns},
                                        threads, left, run_rest, c)
                              .threads;
    const int64_t end_ns = be_now_ns();
    const double elapsed_ns = (double)(end_ns - start_ns);
    note(c, (timed_call){elapsed_ns, came > 1 ? item_ns * (double)c->count : elapsed_ns, end_ns,
                         came, 1});
}

/* The workers read the first line, and only the caller uses the second. */
typedef struct watched_job {
    be_pool_fn *fn;
    void *context;
    alignas(BE_LINE_BYTES) double item_ns;
} watched_job;

static void run_watched(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    watched_job *job = context;
    const int64_t start_ns = worker == 0 && job->item_ns == 0 ? be_now_ns() : 0;
    job->fn(job->context, begin, end, worker);
    if (start_ns)
        job->item_ns = be_since_ns(start_ns) / (double)(end - begin);
}

static void run_timed(const call *c, unsigned threads, unsigned calls) {
    watched_job job = {c->fn, c->context, 0};
    const int64_t start_ns = be_now_ns();
    be_pool_outcome outcome = {0};
    if (threads > 1)
        outcome = be_pool_share(be_loop_pool(), &c->class->pool_site, threads, c->count,
                                run_watched, &job);
    else
        c->fn(c->context, 0, c->count, 0);
    const int64_t end_ns = be_now_ns();
    const double elapsed_ns = (double)(end_ns - start_ns),
                 work_ns = outcome.threads ? be_parallel_work_ns(outcome.work_ns, outcome.threads,
                                                                 job.item_ns * (double)c->count)
                                           : elapsed_ns;
    note(c, (timed_call){elapsed_ns, work_ns, end_ns, outcome.threads, calls});
}

static void restore_depth(const unsigned *outer) {
    depth = *outer;
}

__attribute__((noinline)) static void run_slowly(be_loop *loop, uint64_t count, uint64_t work,
                                                 be_pool_fn *fn, void *context) {
    be_site *site = loop ? __atomic_load_n(&loop->state, __ATOMIC_ACQUIRE) : NULL;
    site = site || !loop ? site : be_site_of(loop);
    const unsigned size_class = be_size_class(work);
    call c = {site, site ? be_class_of(site, size_class) : NULL, count, work, fn, context, 0};
    if (!c.class) {
        fn(context, 0, count, 0);
        return;
    }
    if (site->counts)
        atomic_fetch_add_explicit(&site->calls, 1, memory_order_relaxed);
    const be_policy policy = be_loop_policy();
    const unsigned choice = atomic_load_explicit(&site->choices[size_class], memory_order_relaxed),
                   threads = be_threads_at(choice >> 1, policy.reversed, BE_POOL_MAX_THREADS);
    const bool sampled = choice == SERIAL_AND_SAMPLED || (choice & 1 && policy.phase == BE_RESTING);
    if (sampled && --untimed > 0) {
        be_pool_share(be_loop_pool(), &c.class->pool_site, threads, count, fn, context);
        return;
    }
    /* By lot, or a site that is called in step with the count would never be timed. */
    const unsigned calls = sampled ? BE_MAX(1, drawn) : 1;
    if (sampled)
        untimed = (int)(drawn = SAMPLED / 2 + (unsigned)(be_mix(++lots) % SAMPLED));
    __attribute__((cleanup(restore_depth), unused)) const unsigned outer = depth++;
    if (!choice)
        be_policy_begin(be_state_key(site->name, fn, size_class));
    /* A nested or concurrent call cannot have threads, and so has nothing to teach. */
    if (be_pool_is_busy(be_loop_pool()))
        fn(context, 0, count, 0);
    else if (!choice || (choice >> 1 > be_level_of(BE_POOL_WORTH_NS) && be_loop_ask_for_pool()))
        run_in_steps(&c);
    else
        run_timed(&c, threads, calls);
}

static inline void run(be_loop *loop, uint64_t count, uint64_t work, be_pool_fn *fn,
                       void *context) {
    if (count == 0 || !fn)
        return;
    /* Acquire: see be_site_of. */
    be_site *site = loop ? __atomic_load_n(&loop->state, __ATOMIC_ACQUIRE) : NULL;
    if (site && !site->counts && untimed > 1 &&
        atomic_load_explicit(&site->choices[be_size_class(work)], memory_order_relaxed) ==
            SERIAL_AND_SAMPLED) {
        untimed--;
        fn(context, 0, count, 0);
        return;
    }
    run_slowly(loop, count, work, fn, context);
}

void be_loop_for(be_loop *loop, uint64_t count, be_pool_fn *fn, void *context) {
    run(loop, count, count, fn, context);
}

void be_loop_for_work(be_loop *loop, uint64_t count, uint64_t work, be_pool_fn *fn, void *context) {
    run(loop, count, work ? work : count, fn, context);
}
