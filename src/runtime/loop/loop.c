/* be_loop_for. A choice is only ever a thread count, and any count gives the right answer, so the
 * choices are read and written relaxed. */
#include "base/clock.h"
#include "base/random.h"
#include "runtime/loop/site.h"
#include "runtime/loop/state.h"
#include "runtime/loop/team.h"

#include <math.h>

/* Of the calls that need not all be timed, one in about so many is. */
enum { SAMPLED = 96 };

/* A first call goes on serially until it can tell its length, and then takes threads if enough is
 * left: more where the pool has yet to be made. */
static const double telling_ns = 30e3, worth_pool_ns = 200e3, worth_making_ns = 3e6;

/* An earlier run's choice of serial is not taken up if the work has grown by more. */
static const double stale_factor = 3;

/* While the pool is being made, a call looks for it this often. */
static const double looking_ns = 100e3;

/* A counter in the site would bounce between the threads that call it. */
static _Thread_local int untimed;
static _Thread_local unsigned lots;

typedef struct call {
    be_site *site;
    be_class *class;
    uint64_t count, work; /* the second gives its class */
    be_pool_fn *fn;
    void *context;
    uint64_t done; /* by its serial start */
} call;

static void publish(const call *c) {
    const be_learner *learner = &c->class->learner;
    const unsigned choice =
        learner->threads ? be_learner_threads(learner) << 1 | be_learner_samples(learner) : 0;
    atomic_ushort *place = &c->site->choices[be_size_class(c->work)];
    if (atomic_load_explicit(place, memory_order_relaxed) != choice)
        atomic_store_explicit(place, (unsigned short)choice, memory_order_relaxed);
}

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
    double item_ns = 0;
    for (uint64_t step = 1 + c->count / 4096; c->done < c->count;
         step = BE_MIN(4 * step, 1 + c->count / 32)) {
        item_ns = run_step(c, step);
        if (item_ns * (double)step > (c->done == step ? worth_making_ns : telling_ns))
            break;
    }
    return item_ns;
}

static void run_until_pool_is_made(call *c, double item_ns) {
    while (c->done < c->count && be_loop_ask_for_pool())
        item_ns = run_step(c, 1 + (uint64_t)fmin(looking_ns / item_ns, (double)c->count / 8));
}

/* A program may call a huge loop only once, so that call cannot all be a serial trial. */
static void run_first(call *c, be_lesson before) {
    const int64_t start_ns = be_now_ns();
    const double item_ns = find_item_ns(c), left_ns = item_ns * (double)(c->count - c->done);
    if (left_ns > worth_making_ns)
        run_until_pool_is_made(c, item_ns);
    const be_pool_outcome outcome = be_pool_share(left_ns > worth_pool_ns ? be_loop_pool() : NULL,
                                                  &(be_pool_site){.item_ns = item_ns},
                                                  be_loop_width(), c->count - c->done, run_rest, c);
    const double elapsed_ns = be_since_ns(start_ns),
                 work_ns = outcome.threads ? item_ns * (double)c->count : elapsed_ns;
    if (!be_class_lock(c->class))
        return;
    be_learner_start(&c->class->learner, (unsigned)BE_MIN(be_loop_width(), c->work), c->work,
                     work_ns);
    if (before.threads == 1 && work_ns < stale_factor * before.work_ns)
        be_learner_resume(&c->class->learner, before);
    c->class->most_came = BE_MAX(c->class->most_came, outcome.threads);
    c->class->saved_ns += work_ns - elapsed_ns;
    publish(c);
    be_class_unlock(c->class);
}

static void note(const call *c, const be_timed_call *seen) {
    be_class *class = c->class;
    if (!be_class_lock(class))
        return;
    be_learner *learner = &class->learner;
    if (c->site->counts && seen->came > 1) {
        const double scale = (double)c->work / (double)learner->count,
                     serial_ns =
                         learner->serial_ns > 0 ? scale * learner->serial_ns : seen->work_ns;
        class->saved_ns += seen->calls * (serial_ns - (double)(seen->end_ns - seen->start_ns));
    }
    class->most_came = BE_MAX(class->most_came, seen->came);
    /* A quota, or a lack of threads, may have left the pool smaller than the learner took it for.
     */
    if (learner->most > be_loop_width())
        learner->threads = 0;
    if (learner->threads)
        be_learner_see(learner, seen);
    publish(c);
    be_class_unlock(class);
}

/* A call that has had to begin without its threads has nothing to teach. */
static void run_timed(call *c, unsigned choice) {
    be_timed_call seen = {
        .count = c->work, .threads = choice >> 1, .calls = choice & 1 ? SAMPLED : 1};
    if (seen.threads > 1 && be_loop_ask_for_pool()) {
        run_until_pool_is_made(c, run_step(c, 1 + c->count / 64));
        be_pool_share(be_loop_pool(), &(be_pool_site){0}, seen.threads, c->count - c->done,
                      run_rest, c);
        return;
    }
    be_pool *pool = be_loop_pool();
    seen.has_pool = pool != NULL;
    seen.start_ns = be_now_ns();
    const be_pool_outcome outcome =
        be_pool_share(pool, &c->class->pool_site, seen.threads, c->count, c->fn, c->context);
    seen.end_ns = be_now_ns();
    seen.came = BE_MAX(1, outcome.threads);
    seen.work_ns = outcome.threads ? outcome.work_ns : (double)(seen.end_ns - seen.start_ns);
    note(c, &seen);
}

/* Where an earlier run has chosen threads, even the first call has them. */
static void start_class(call *c) {
    be_class *class = c->class;
    const uint64_t key = be_state_key(c->site->name, c->fn, be_size_class(c->work));
    const be_lesson before = be_state_find(key);
    unsigned threads = 0;
    if (be_class_lock(class)) {
        class->key = key;
        if (before.threads > 1 && before.threads <= be_loop_width()) {
            be_learner_start(&class->learner, (unsigned)BE_MIN(be_loop_width(), c->work), c->work,
                             before.work_ns);
            be_learner_resume(&class->learner, before);
            threads = class->learner.threads;
            publish(c);
        }
        be_class_unlock(class);
    }
    if (threads)
        run_timed(c, threads << 1);
    else
        run_first(c, before);
}

__attribute__((noinline)) static void run_slowly(be_loop *loop, uint64_t count, uint64_t work,
                                                 be_pool_fn *fn, void *context) {
    be_site *site = loop ? __atomic_load_n(&loop->state, __ATOMIC_ACQUIRE) : NULL;
    site = site || !loop ? site : be_site_of(loop);
    call c = {site, site ? be_class_of(site, be_size_class(work)) : NULL, count, work, fn, context,
              0};
    if (!c.class) {
        fn(context, 0, count, 0);
        return;
    }
    if (site->counts)
        atomic_fetch_add_explicit(&site->calls, 1, memory_order_relaxed);
    const unsigned choice =
        atomic_load_explicit(&site->choices[be_size_class(work)], memory_order_relaxed);
    if (choice & 1 && --untimed > 0) {
        be_pool_share(be_loop_pool(), &c.class->pool_site, choice >> 1, count, fn, context);
        return;
    }
    /* By lot, or a site that is called in step with the count would never be timed. */
    if (choice & 1)
        untimed = SAMPLED / 2 + (int)(be_mix(++lots) % SAMPLED);
    /* A nested or concurrent call cannot have threads, and so has nothing to teach. */
    if (be_pool_is_busy(be_loop_pool()))
        fn(context, 0, count, 0);
    else if (choice)
        run_timed(&c, choice);
    else
        start_class(&c);
}

static inline void run(be_loop *loop, uint64_t count, uint64_t work, be_pool_fn *fn,
                       void *context) {
    enum { SERIAL_AND_SAMPLED = 1 << 1 | 1 };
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
