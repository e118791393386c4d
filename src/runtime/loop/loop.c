/* be_loop_for. A choice is only ever a thread count, and any count gives the right answer, so the
 * choices are read and written relaxed. */
#include "base/clock.h"
#include "base/random.h"
#include "runtime/loop/process.h"

/* Of the calls that need not all be timed, one in about so many is. */
enum { SAMPLED = 96 };

/* A first call goes on serially until it can tell its length, and then takes threads if enough is
 * left: more where the pool has yet to be made. */
static const double telling_ns = 30e3, worth_pool_ns = 200e3, worth_making_ns = 3e6;

/* A counter in the site would bounce between the threads that call it. */
static _Thread_local int untimed;
static _Thread_local unsigned lots;

typedef struct call {
    be_site *site;
    uint64_t count;
    be_pool_fn *fn;
    void *context;
    uint64_t done; /* by a first call's serial start */
} call;

static void publish(be_site *site, const be_class *class) {
    const unsigned choice =
        be_learner_threads(&class->learner) << 1 | be_learner_samples(&class->learner);
    atomic_ushort *place = &site->choices[class - site->classes];
    if (atomic_load_explicit(place, memory_order_relaxed) != choice)
        atomic_store_explicit(place, (unsigned short)choice, memory_order_relaxed);
}

static void run_rest(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    const call *c = context;
    c->fn(c->context, c->done + begin, c->done + end, worker);
}

/* A program may call a huge loop only once, so that call cannot all be a serial trial. */
static void run_first(call *c, be_class *class) {
    const int64_t start_ns = be_now_ns();
    double left_ns = 0, item_ns = 0;
    for (uint64_t step = 1 + c->count / 4096; c->done < c->count;
         step = BE_MIN(4 * step, 1 + c->count / 32)) {
        const int64_t step_ns = be_now_ns();
        step = BE_MIN(step, c->count - c->done);
        run_rest(c, 0, step, 0);
        c->done += step;
        item_ns = be_since_ns(step_ns) / (double)step;
        left_ns = item_ns * (double)(c->count - c->done);
        /* The very first step may have paid for cold code. */
        if (item_ns * (double)step > (c->done == step ? worth_making_ns : telling_ns))
            break;
    }
    be_pool *pool = left_ns > worth_making_ns && be_loop_workers() > 1 ? be_loop_make_pool()
                    : left_ns > worth_pool_ns                          ? be_loop_pool()
                                                                       : NULL;
    const be_pool_outcome outcome =
        be_pool_share(pool, &(be_pool_site){.item_ns = item_ns}, be_loop_workers(),
                      c->count - c->done, run_rest, c);
    const double elapsed_ns = be_since_ns(start_ns),
                 work_ns = outcome.threads ? item_ns * (double)c->count : elapsed_ns;
    if (!be_class_lock(class))
        return;
    be_learner_start(&class->learner, (unsigned)BE_MIN(be_loop_workers(), c->count), c->count,
                     work_ns);
    class->saved_ns += work_ns - elapsed_ns;
    publish(c->site, class);
    be_class_unlock(class);
}

static void note(const call *c, be_class *class, const be_timed_call *seen) {
    if (!be_class_lock(class))
        return;
    const be_learner *learner = &class->learner;
    if (c->site->counts && seen->threads > 1) {
        const double scale = (double)c->count / (double)learner->count,
                     serial_ns =
                         learner->serial_ns > 0 ? scale * learner->serial_ns : seen->work_ns;
        class->saved_ns += seen->calls * (serial_ns - (double)(seen->end_ns - seen->start_ns));
    }
    be_learner_see(&class->learner, seen);
    publish(c->site, class);
    be_class_unlock(class);
}

static void run_timed(const call *c, be_class *class, unsigned choice) {
    be_timed_call seen = {
        .count = c->count, .threads = choice >> 1, .calls = choice & 1 ? SAMPLED : 1};
    be_pool *pool = seen.threads > 1 ? be_loop_make_pool() : NULL;
    seen.has_pool = be_loop_pool() != NULL;
    seen.start_ns = be_now_ns();
    const be_pool_outcome outcome =
        be_pool_share(pool, &class->pool_site, seen.threads, c->count, c->fn, c->context);
    seen.end_ns = be_now_ns();
    seen.came = BE_MAX(1, outcome.threads);
    seen.work_ns = outcome.threads ? outcome.work_ns : (double)(seen.end_ns - seen.start_ns);
    note(c, class, &seen);
}

__attribute__((noinline)) static void run_slowly(be_loop *loop, be_site *site, uint64_t count,
                                                 be_pool_fn *fn, void *context) {
    call c = {site || !loop ? site : be_site_of(loop), count, fn, context, 0};
    if (!c.site) {
        fn(context, 0, count, 0);
        return;
    }
    if (c.site->counts)
        atomic_fetch_add_explicit(&c.site->calls, 1, memory_order_relaxed);
    be_class *class = &c.site->classes[be_size_class(count)];
    const unsigned choice =
        atomic_load_explicit(&c.site->choices[be_size_class(count)], memory_order_relaxed);
    if (choice & 1 && --untimed > 0) {
        be_pool_share(be_loop_pool(), &class->pool_site, choice >> 1, count, fn, context);
        return;
    }
    /* By lot, or a site that is called in step with the count would never be timed. */
    if (choice & 1)
        untimed = SAMPLED / 2 + (int)(be_mix(++lots) % SAMPLED);
    /* A nested or concurrent call cannot have threads, and so has nothing to teach. */
    if (be_pool_is_busy(be_loop_pool()))
        fn(context, 0, count, 0);
    else if (choice)
        run_timed(&c, class, choice);
    else
        run_first(&c, class);
}

void be_loop_for(be_loop *loop, uint64_t count, be_pool_fn *fn, void *context) {
    enum { SERIAL_AND_SAMPLED = 1 << 1 | 1 };
    if (count == 0 || !fn)
        return;
    /* Acquire: see be_site_of. */
    be_site *site = loop ? __atomic_load_n(&loop->state, __ATOMIC_ACQUIRE) : NULL;
    if (site && !site->counts && untimed > 1 &&
        atomic_load_explicit(&site->choices[be_size_class(count)], memory_order_relaxed) ==
            SERIAL_AND_SAMPLED) {
        untimed--;
        fn(context, 0, count, 0);
        return;
    }
    run_slowly(loop, site, count, fn, context);
}
