/* be_loop_for as a program uses it, and what a range finds on a worker. */
#include "base/clock.h"
#include "runtime/loop/site.h"
#include "runtime/machine/mask.h"
#include "tests/support/support.h"

#include <breakeven/loop.h>

#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { ITEMS = 3000, MOST_WORKERS = BE_POOL_MAX_THREADS };

typedef struct tally {
    unsigned char visits[ITEMS];
    int item_ns;
    bool nests;
    atomic_int faults, helped;
} tally;

static int bad_calls(uint64_t seed, int calls, bool nests, int *helped);

static void visit(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    tally *counts = context;
    counts->faults += begin >= end || worker >= be_loop_workers();
    counts->helped += worker > 0;
    for (uint64_t i = begin; i < end; i++)
        counts->visits[i]++;
    be_busy_ns((int64_t)(end - begin) * counts->item_ns);
    if (counts->nests && begin % 8 == 0)
        counts->faults += bad_calls(begin, 1, false, &(int){0});
}

/* Tiny and large counts in turn, all at one site. */
static int bad_calls(uint64_t seed, int calls, bool nests, int *helped) {
    static be_loop loop = BE_LOOP_INIT("visit");
    be_random random = {.seed = seed};
    int bad = 0;
    for (int call = 0; call < calls; call++) {
        tally counts = {.item_ns = calls > 1 ? 100 : 0, .nests = nests};
        const uint64_t count = be_random_next(&random) % (call % 2 ? ITEMS : 4);
        be_loop_for(&loop, count, visit, &counts);
        for (uint64_t i = 0; i < ITEMS; i++)
            bad += counts.visits[i] != (i < count);
        bad += counts.faults, *helped += counts.helped;
    }
    return bad;
}

static void every_item_runs_once_also_nested(void **state) {
    int helped = 0;
    assert_int_equal(bad_calls(1, 2000, false, &helped), 0);
    assert_int_equal(bad_calls(2, 300, true, &helped), 0);
    assert_int_equal(helped > 0, be_loop_workers() > 1);
}

static void *hammer(void *seed) {
    return bad_calls(*(uint64_t *)seed, 500, false, &(int){0}) ? seed : NULL;
}

static void threads_may_share_a_site(void **state) {
    pthread_t callers[4];
    uint64_t seeds[] = {3, 4, 5, 6};
    for (size_t i = 0; i < BE_COUNT(callers); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, hammer, &seeds[i]), 0);
    for (size_t i = 0; i < BE_COUNT(callers); i++) {
        void *failed;
        pthread_join(callers[i], &failed);
        assert_null(failed);
    }
}

static void add_length(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    atomic_fetch_add((atomic_uint_least64_t *)context, end - begin);
    be_busy_ns((int64_t)((end - begin) >> 44));
}

static void odd_arguments_are_harmless(void **state) {
    static be_loop loop = BE_LOOP_INIT(NULL);
    for (int call = 0; call < 20; call++) {
        atomic_uint_least64_t total = 0;
        be_loop_for(call ? &loop : NULL, UINT64_MAX, add_length, &total);
        be_loop_for(&loop, 0, add_length, NULL);
        be_loop_for(&loop, UINT64_MAX / 2, be_pool_nothing, NULL);
        be_loop_for(&loop, 5, NULL, NULL);
        assert_int_equal(total, UINT64_MAX);
    }
    assert_int_equal(be_size_class(1), 0);
    assert_int_equal(be_size_class(1535) + 1, be_size_class(1536));
    assert_int_equal(be_size_class(UINT64_MAX), BE_SIZE_CLASSES - 1);
}

static void add_inverses(void *context, uint64_t begin, uint64_t end, void *partial) {
    for (uint64_t i = begin; i < end; i++)
        for (size_t lane = 0; lane < *(size_t *)context; lane++)
            ((float *)partial)[lane] += 1.0F / (float)(i + 1 + lane);
}

static void add_lanes(void *context, void *into, const void *partial) {
    for (size_t lane = 0; lane < *(size_t *)context; lane++)
        ((float *)into)[lane] += ((const float *)partial)[lane];
}

/* Against the header's own words, worked out by a plain loop. Floats show any other order. */
static void a_reduction_has_the_same_bits_whoever_runs_it(void **state) {
    static const uint64_t cases[][3] = {
        {0, 0, 0}, {5, 0, 5}, {1000, 0, 16}, {100003, 0, 97}, {300, 1 << 30, 256}};
    static be_loop loop = BE_LOOP_INIT("sum");
    for (size_t lanes = 1; lanes <= 5; lanes += 4) {
        for (const uint64_t(*c)[3] = cases; c < cases + BE_COUNT(cases); c++) {
            const uint64_t count = (*c)[0], blocks = (*c)[2];
            float expected[5] = {0};
            for (uint64_t block = 0, begin = 0; block < blocks; block++) {
                const uint64_t end = begin + count / blocks + (block < count % blocks);
                float partial[5] = {0};
                add_inverses(&lanes, begin, end, partial);
                add_lanes(&lanes, expected, partial);
                begin = end;
            }
            for (int call = 0; call < 60; call++) {
                float found[5] = {0};
                be_loop_reduce(call ? &loop : NULL, count, (*c)[1], add_inverses, add_lanes, &lanes,
                               found, lanes * sizeof *found);
                assert_memory_equal(found, expected, sizeof found);
            }
        }
    }
}

static be_pool *make_pool(void) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 2;
    be_pool *pool;
    assert_ok(be_pool_create(&options, &pool, &error));
    return pool;
}

static int use_all_after_fork(be_pool *pool) {
    tally counts = {0};
    int helped = 0;
    alarm(60);
    be_pool_enter(pool);
    be_pool_for(pool, 0, ITEMS, 0, visit, &counts);
    be_pool_leave(pool);
    be_pool_destroy(pool);
    be_pool_create(NULL, &pool, NULL);
    be_pool_for(pool, 0, ITEMS, 0, visit, &counts);
    const int bad = bad_calls(7, 1000, false, &helped);
    return bad || counts.visits[ITEMS - 1] != 2 || (!helped && be_loop_workers() > 1);
}

static int stay_on_one_cpu(void) {
    const be_mask one = be_mask_only((unsigned)sched_getcpu());
    int helped = 0;
    return !be_mask_set(pthread_self(), &one) || bad_calls(8, 500, false, &helped) || helped;
}

static void pools_and_loops_work_after_a_fork(void **state) {
#ifdef __SANITIZE_THREAD__
    skip(); /* it cannot follow threads that a child starts */
#endif
    be_pool *pool = make_pool();
    for (int pinned = 0; pinned < 2; pinned++) {
        const pid_t child = fork();
        if (child == 0)
            _exit(pinned ? stay_on_one_cpu() : use_all_after_fork(pool));
        int status;
        waitpid(child, &status, 0);
        assert_int_equal(status, 0);
    }
    be_pool_destroy(pool);
}

static void a_child_takes_over_a_class_that_was_locked_at_the_fork(void **state) {
    be_loop loop = BE_LOOP_INIT("locked");
    be_loop_for(&loop, 100, be_pool_nothing, NULL);
    be_class *class = be_class_of(loop.state, be_size_class(100));
    assert_true(be_class_lock(class));
    assert_false(be_class_lock(class));
    const pid_t child = fork();
    if (child == 0) {
        for (int call = 0; call < 3; call++)
            be_loop_for(&loop, 100, be_pool_nothing, NULL);
        _exit(!be_class_lock(class) || class->guarded.count == 0);
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    be_unlock(&class->lock);
    be_loop_end(&loop);
}

static void a_site_that_has_ended_starts_afresh(void **state) {
    be_loop loop = BE_LOOP_INIT("first"), next = BE_LOOP_INIT("next");
    be_loop_for(&loop, 100, be_pool_nothing, NULL);
    const be_site *site = loop.state;
    be_loop_end(&loop), be_loop_end(&loop), be_loop_end(NULL);
    assert_null(loop.state);
    be_loop_for(&next, 5, be_pool_nothing, NULL);
    assert_ptr_equal(next.state, site);
    assert_string_equal(site->name, "next");
    assert_int_equal(site->choices[be_size_class(100)], 0);
    assert_in_range(sizeof(be_site) + sizeof(be_class), 0, 2048);
    be_loop_end(&next);
}

typedef struct findings {
    float third[2];
    long double long_third[2];
    locale_t locale[2];
    atomic_int arrived;
} findings;

/* Each waits for the other, so that the caller cannot take both. */
static void look_around(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    findings *found = context;
    volatile float one = 1;
    found->third[worker] = one / 3;
    found->long_third[worker] = (long double)one / 3;
    found->locale[worker] = uselocale(NULL);
    fesetround(FE_TOWARDZERO); /* which must not last into the next call */
    for (found->arrived += (int)(end - begin); found->arrived < 2;)
        sched_yield();
}

static void a_worker_has_the_callers_rounding_and_locale(void **state) {
    be_pool *pool = make_pool();
    locale_t own = newlocale(LC_ALL_MASK, "C", NULL);
    for (int call = 0; call < 8; call++) {
        const bool down = call & 2;
        findings found = {0};
        fesetround(down ? FE_DOWNWARD : FE_UPWARD);
        uselocale(down ? LC_GLOBAL_LOCALE : own);
        if (call < 4)
            be_pool_for(pool, 2, 2, 0, look_around, &found);
        else
            be_pool_share(pool, &(be_pool_site){0}, 2, 2, look_around, &found);
        fesetround(FE_TONEAREST);
        assert_true(found.third[1] == (down ? 0x1.555554p-2F : 0x1.555556p-2F));
        assert_true(found.long_third[0] == found.long_third[1]);
        assert_ptr_equal(found.locale[1], down ? LC_GLOBAL_LOCALE : own);
    }
    freelocale(own);
    be_pool_destroy(pool);
}

static void note_stack(void *bytes, uint64_t begin, uint64_t end, unsigned worker) {
    pthread_attr_t attributes;
    pthread_getattr_np(pthread_self(), &attributes);
    pthread_attr_getstacksize(&attributes, (size_t *)bytes + worker);
    pthread_attr_destroy(&attributes);
}

static void *measure_stacks(void *bytes) {
    be_pool *pool = make_pool();
    be_pool_for(pool, 2, 2, 0, note_stack, bytes);
    be_pool_destroy(pool);
    return NULL;
}

static void a_worker_has_as_large_a_stack_as_its_creator(void **state) {
    size_t bytes[2] = {0};
    pthread_attr_t attributes;
    pthread_t creator;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 50 << 20);
    assert_int_equal(pthread_create(&creator, &attributes, measure_stacks, bytes), 0);
    pthread_join(creator, NULL);
    pthread_attr_destroy(&attributes);
    assert_true(bytes[1] >= 50 << 20);
}

static void pools_may_be_left_in_any_order(void **state) {
    be_mask before, now;
    be_mask_get(pthread_self(), &before);
    be_pool *pools[] = {make_pool(), make_pool()};
    for (size_t first = 0; first < 2; first++) {
        be_pool_enter(pools[0]);
        be_pool_enter(pools[1]);
        be_pool_leave(pools[first]);
        be_mask_get(pthread_self(), &now);
        assert_int_equal(be_mask_count(&now), 1);
        be_pool_leave(pools[1 - first]);
        be_mask_get(pthread_self(), &now);
        assert_memory_equal(&now, &before, sizeof now);
    }
    be_pool_destroy(pools[0]);
    be_pool_destroy(pools[1]);
}

int main(void) {
    alarm(300);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_runs_once_also_nested),
        cmocka_unit_test(threads_may_share_a_site),
        cmocka_unit_test(odd_arguments_are_harmless),
        cmocka_unit_test(a_reduction_has_the_same_bits_whoever_runs_it),
        cmocka_unit_test(pools_and_loops_work_after_a_fork),
        cmocka_unit_test(a_child_takes_over_a_class_that_was_locked_at_the_fork),
        cmocka_unit_test(a_site_that_has_ended_starts_afresh),
        cmocka_unit_test(a_worker_has_the_callers_rounding_and_locale),
        cmocka_unit_test(a_worker_has_as_large_a_stack_as_its_creator),
        cmocka_unit_test(pools_may_be_left_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
