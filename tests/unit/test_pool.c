/* Also the stress test that runs under ThreadSanitizer. */
#include "base/clock.h"
#include "runtime/machine/placement.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/pool.h"
#include "tests/support/support.h"

#include <dirent.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

enum { ITEMS = 1000, WORKERS = 5 };

/* Plain integers on purpose: the pool must order every access to them. */
typedef struct tally {
    int visits[ITEMS], owner[ITEMS], by_worker[WORKERS];
    be_pool *pool;
} tally;

static void visit(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    tally *counts = context;
    for (uint64_t i = begin; i < end; i++) {
        counts->visits[i]++;
        counts->owner[i] = (int)worker;
    }
    counts->by_worker[worker] += begin < end ? (int)(end - begin) : ITEMS;
}

static be_pool *make_pool(unsigned threads, int64_t spin_ns) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = threads;
    options.spin_ns = spin_ns;
    be_pool *pool;
    assert_ok(be_pool_create(&options, &pool, &error));
    return pool;
}

/* How many of these random calls did not visit each item once, on the threads that were allowed. */
static int bad_calls(be_pool *pool, uint64_t seed, int calls) {
    be_random random = {.seed = seed};
    int bad = 0;
    while (calls--) {
        tally counts = {0};
        const unsigned threads = 1 + be_random_next(&random) % be_pool_threads(pool);
        const uint64_t count = be_random_next(&random) % (calls % 2 ? ITEMS : 8);
        be_pool_for(pool, threads, count, calls % 3 ? 0 : be_random_next(&random) % 40, visit,
                    &counts);
        uint64_t total = 0;
        for (unsigned worker = 0; worker < threads; worker++)
            total += counts.by_worker[worker];
        bad += total != count;
        for (uint64_t i = 0; i < ITEMS; i++)
            bad += counts.visits[i] != (i < count);
    }
    return bad;
}

static void every_item_is_visited_once_spinning_or_asleep(void **state) {
    const int64_t spins_ns[] = {-1, 0, 1000};
    for (size_t i = 0; i < BE_COUNT(spins_ns); i++) {
        for (unsigned threads = 2; threads <= WORKERS; threads += 3) {
            be_pool *pool = make_pool(threads, spins_ns[i]);
            assert_int_equal(bad_calls(pool, i, 3000), 0);
            be_pool_destroy(pool);
        }
    }
}

static void static_shares_are_even_and_in_order(void **state) {
    be_pool *pool = make_pool(4, -1);
    tally counts = {0};
    be_pool_for(pool, 99, 10, 0, visit, &counts);
    const int owners[] = {0, 0, 0, 1, 1, 1, 2, 2, 3, 3};
    assert_memory_equal(counts.owner, owners, sizeof owners);
    be_pool_destroy(pool);
}

static void add_length(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    atomic_fetch_add((atomic_uint_least64_t *)context, end - begin);
}

static void counts_use_all_64_bits(void **state) {
    be_pool *pool = make_pool(3, -1);
    for (uint64_t chunk = 0; chunk <= UINT64_C(1) << 62; chunk += UINT64_C(1) << 62) {
        atomic_uint_least64_t total = 0;
        be_pool_for(pool, 0, UINT64_MAX, chunk, add_length, &total);
        assert_int_equal(total, UINT64_MAX);
    }
    be_pool_destroy(pool);
}

static void nest(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    tally *counts = context;
    counts->visits[begin] = 1 + bad_calls(counts->pool, begin, 50);
}

static void nested_calls_run_in_place(void **state) {
    tally counts = {.pool = make_pool(3, -1)};
    be_pool_for(counts.pool, 0, 3, 0, nest, &counts);
    assert_memory_equal(counts.visits, ((int[]){1, 1, 1}), 3 * sizeof(int));
    be_pool_destroy(counts.pool);
}

static void *hammer(void *pool) {
    return bad_calls(pool, (uint64_t)gettid(), 2000) ? pool : NULL;
}

static void concurrent_callers_all_get_their_answers(void **state) {
    be_pool *pool = make_pool(3, -1);
    pthread_t callers[3];
    for (size_t i = 0; i < BE_COUNT(callers); i++)
        assert_int_equal(pthread_create(&callers[i], NULL, hammer, pool), 0);
    for (int i = 0; i < 200; i++) {
        be_pool_enter(pool);
        be_pool_leave(pool);
    }
    for (size_t i = 0; i < BE_COUNT(callers); i++) {
        void *failed;
        pthread_join(callers[i], &failed);
        assert_null(failed);
    }
    be_pool_destroy(pool);
}

static void note_mask(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    be_mask_get(pthread_self(), (be_mask *)context + worker);
}

static void threads_are_pinned_and_the_caller_is_restored(void **state) {
    be_mask before, now, seen[2];
    be_mask_get(pthread_self(), &before);
    be_pool *pool = make_pool(2, -1);
    be_pool_for(pool, 0, 2, 0, note_mask, seen);
    assert_memory_equal(&seen[0], &before, sizeof before);
    for (int destroy = 0; destroy < 2; destroy++) {
        be_pool_enter(pool);
        be_pool_for(pool, 0, 2, 0, note_mask, seen);
        assert_true(be_pool_pinned(pool));
        assert_int_equal(be_mask_count(&seen[0]), 1);
        assert_int_equal(be_mask_count(&seen[1]), 1);
        assert_int_equal(memcmp(&seen[0], &seen[1], sizeof now) == 0, be_mask_count(&before) == 1);
        (destroy ? be_pool_destroy : be_pool_leave)(pool);
        be_mask_get(pthread_self(), &now);
        assert_memory_equal(&now, &before, sizeof before);
    }
}

typedef struct mover {
    be_pool *pool;
    be_mask home[2];
    int turns, misplaced;
} mover;

static void *visit_both_cpus(void *data) {
    mover *m = data;
    for (int turn = 1; turn <= m->turns; turn++) {
        be_mask seen[2];
        usleep(2000);
        be_mask_set(pthread_self(), &m->home[turn % 2]);
        be_pool_for(m->pool, 0, 2, 0, note_mask, seen);
        m->misplaced += !CPU_EQUAL_S(sizeof *seen, seen[1].sets, m->home[1 - turn % 2].sets);
    }
    return NULL;
}

static void a_worker_leaves_its_cpu_to_a_caller_unless_the_process_is_narrowed_to_it(void **state) {
    be_mask before, seen[2];
    be_mask_get(pthread_self(), &before);
    if (be_mask_count(&before) < 2)
        skip();
    mover m = {make_pool(2, -1), .turns = 4};
    pthread_t caller;
    be_pool_enter(m.pool);
    be_pool_for(m.pool, 0, 2, 0, note_mask, m.home);
    be_pool_leave(m.pool);
    assert_int_equal(pthread_create(&caller, NULL, visit_both_cpus, &m), 0);
    pthread_join(caller, NULL);
    assert_int_equal(m.misplaced, 0);
    /* The worker is on the CPU that entering pins the caller to. */
    m.turns = 1;
    assert_int_equal(pthread_create(&caller, NULL, visit_both_cpus, &m), 0);
    pthread_join(caller, NULL);
    be_pool_enter(m.pool);
    be_pool_for(m.pool, 0, 2, 0, note_mask, seen);
    be_pool_leave(m.pool);
    assert_memory_equal(seen, m.home, sizeof seen);
    usleep(2000);
    be_mask_set(pthread_self(), &m.home[1]);
    be_pool_for(m.pool, 0, 2, 0, note_mask, seen);
    be_mask_set(pthread_self(), &before);
    assert_memory_equal(&seen[1], &m.home[1], sizeof before);
    be_pool_destroy(m.pool);
}

static void *enter_and_end(void *pool) {
    be_pool_enter(pool);
    return NULL;
}

typedef struct successor {
    be_pool *pool;
    be_mask own, after;
} successor;

static void *destroy_while_pinned(void *data) {
    successor *s = data;
    s->own = be_mask_only((unsigned)sched_getcpu());
    be_mask_set(pthread_self(), &s->own);
    be_pool_destroy(s->pool);
    be_mask_get(pthread_self(), &s->after);
    return NULL;
}

/* The second thread gets the first one's pthread_t, and must not be taken for it. */
static void a_thread_that_ends_has_left_its_pools(void **state) {
    successor s = {make_pool(2, -1)};
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, enter_and_end, s.pool), 0);
    pthread_join(thread, NULL);
    assert_int_equal(pthread_create(&thread, NULL, destroy_while_pinned, &s), 0);
    pthread_join(thread, NULL);
    assert_memory_equal(&s.after, &s.own, sizeof s.own);
}

static void *come_and_go(void *pool) {
    for (int i = 0; i < 200; i++) {
        be_pool_enter(pool);
        (void)be_pool_pinned(pool);
        be_pool_leave(pool);
    }
    return NULL;
}

/* For ThreadSanitizer. Only one of them is pinned at a time, and neither stays so. */
static void threads_may_enter_and_leave_at_once(void **state) {
    be_mask before, after;
    be_mask_get(pthread_self(), &before);
    be_pool *pool = make_pool(2, -1);
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, come_and_go, pool), 0);
    come_and_go(pool);
    pthread_join(other, NULL);
    be_pool_destroy(pool);
    be_mask_get(pthread_self(), &after);
    assert_memory_equal(&after, &before, sizeof before);
}

static void note_thread(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    ((pid_t *)context)[worker] = gettid();
}

static bool falls_asleep(pid_t thread) {
    for (int tries = 0; tries < 5000; tries++) {
        FILE *file = fopen(be_textf("/proc/self/task/%d/stat", thread).text, "re");
        char letter = 0;
        assert_int_equal(fscanf(file, "%*s %*s %c", &letter), 1);
        fclose(file);
        if (letter == 'S')
            return true;
        be_sleep_ns(1000000);
    }
    return false;
}

static void workers_sleep_when_idle_or_left(void **state) {
    for (int leave = 0; leave < 2; leave++) {
        be_pool *pool = make_pool(2, leave ? INT64_MAX : -1);
        pid_t threads[2];
        be_pool_for(pool, 0, 2, 0, note_thread, threads);
        assert_int_equal(threads[0], gettid());
        if (leave)
            be_pool_leave(pool);
        assert_true(falls_asleep(threads[1]));
        be_pool_destroy(pool);
    }
}

static void options_may_be_absent_or_from_a_later_release(void **state) {
    struct {
        be_pool_options known;
        uint64_t later;
    } grown = {BE_POOL_OPTIONS_INIT, 7};
    grown.known.struct_size = sizeof grown;
    grown.known.threads = 3;
    be_pool *pool;
    assert_ok(be_pool_create(&grown.known, &pool, &error));
    assert_int_equal(be_pool_threads(pool), 3);
    be_pool_destroy(pool);
    assert_ok(be_pool_create(NULL, &pool, &error));
    be_pool_destroy(pool);
    assert_fails(be_pool_create(&(be_pool_options){0}, &pool, &error), BE_INVALID, "OPTIONS_INIT");
    grown.known.threads = BE_POOL_MAX_THREADS + 1;
    assert_fails(be_pool_create(&grown.known, &pool, &error), BE_INVALID, "at most");
}

static void lone_calls_leave_the_workers_asleep(void **state) {
    be_pool_options options = BE_POOL_OPTIONS_INIT;
    options.threads = 2;
    options.spin_ns = 1000;
    be_pool *pool;
    assert_ok(be_pool_create(&options, &pool, &error));
    for (int call = 0; call < 3; call++) {
        while (atomic_load(&pool->workers[1].state) != BE_ASLEEP)
            sched_yield();
        be_sleep_ns(10 * options.spin_ns);
        be_pool_for(pool, 0, 2, 0, be_pool_nothing, NULL);
        assert_int_equal(pool->job.spin_ns, call == 0 && pool->usable_cpus > 1 ? 1000 : 0);
    }
    be_pool_enter(pool);
    assert_int_equal(pool->job.spin_ns, pool->usable_cpus > 1 ? 1000 : 0);
    be_pool_destroy(pool);
}

static atomic_int yields;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap sets these names */
__typeof__(sched_yield) __real_sched_yield, __wrap_sched_yield;

int __wrap_sched_yield(void) {
    atomic_fetch_add(&yields, 1);
    return __real_sched_yield();
}
/* NOLINTEND(bugprone-reserved-identifier) */

static void dawdle(void *context, uint64_t begin, uint64_t end, unsigned worker) {
    be_busy_ns(worker == *(unsigned *)context % 2 ? 100000 : 0);
}

static void spinners_yield_only_on_a_cpu_that_they_share(void **state) {
    be_pool *pool = make_pool(2, INT64_MAX);
    const bool spins = pool->usable_cpus > 1;
    be_pool_enter(pool);
    be_mask callers;
    be_mask_get(pthread_self(), &callers);
    for (int shared = 0; shared < 2; shared++) {
        if (shared)
            assert_true(be_mask_set(pool->workers[1].thread, &callers));
        atomic_store(&yields, 0);
        for (unsigned call = 0; call < 20; call++)
            be_pool_for(pool, 0, 2, 0, dawdle, &call);
        assert_int_equal(atomic_load(&yields) > 0, shared && spins);
    }
    be_pool_destroy(pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_item_is_visited_once_spinning_or_asleep),
        cmocka_unit_test(static_shares_are_even_and_in_order),
        cmocka_unit_test(a_worker_leaves_its_cpu_to_a_caller_unless_the_process_is_narrowed_to_it),
        cmocka_unit_test(a_thread_that_ends_has_left_its_pools),
        cmocka_unit_test(threads_may_enter_and_leave_at_once),
        cmocka_unit_test(counts_use_all_64_bits),
        cmocka_unit_test(nested_calls_run_in_place),
        cmocka_unit_test(concurrent_callers_all_get_their_answers),
        cmocka_unit_test(threads_are_pinned_and_the_caller_is_restored),
        cmocka_unit_test(workers_sleep_when_idle_or_left),
        cmocka_unit_test(options_may_be_absent_or_from_a_later_release),
        cmocka_unit_test(lone_calls_leave_the_workers_asleep),
        cmocka_unit_test(spinners_yield_only_on_a_cpu_that_they_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
