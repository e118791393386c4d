#include "base/parse.h"
#include "experiments/lessons/jobs.h"
#include "experiments/lessons/records.h"
#include "harness/bench.h"

#include <stdlib.h>

enum { MOST_CASES = 32, THREAD_STEPS = 50000 * PHASES };

typedef struct trial {
    be_lesson_job job;
    be_pool *pool;
} trial;

typedef struct lesson {
    trial trials[MOST_CASES];
    be_timed timed[MOST_CASES];
    be_measurement records[MOST_CASES];
    size_t count;
    unsigned cpus;
    be_list counts; /* of threads, up to cpus */
    be_pool *pool;
} lesson;

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    trial *t = self;
    while (calls--)
        BE_TRY(be_lesson_call(&t->job, t->pool, error));
    return BE_OK;
}

static be_status enter(void *self, be_error *error) {
    (void)error;
    be_pool_enter(((trial *)self)->pool);
    return BE_OK;
}

static void leave(void *self) {
    be_pool_leave(((trial *)self)->pool);
}

/* By default there is an item for each thread. */
static be_lesson_job *add_case(lesson *l, const char *label, uint64_t size, be_pool_fn *fn,
                               unsigned threads, uint64_t steps) {
    trial *t = &l->trials[l->count];
    *t = (trial){.job = {.fn = fn,
                         .threads = threads,
                         .count = threads,
                         .steps = steps,
                         .gap_bytes = BE_WIDEST_GAP_BYTES,
                         .mutex = PTHREAD_MUTEX_INITIALIZER},
                 .pool = l->pool};
    pthread_barrier_init(&t->job.barrier, NULL, threads);
    l->timed[l->count] = (be_timed){.self = t, .run = run, .enter = enter, .leave = leave};
    l->records[l->count++] = (be_measurement){.label = label, .size = size, .verified = true};
    return &t->job;
}

/* Workers spin throughout a sample, so that waking them is no part of a lesson. With more than one
 * a CPU they sleep. They are pinned even then, or the scheduler may wake two on one CPU while
 * another idles. */
static be_status hold(be_bench *bench, void (*fill)(lesson *l), unsigned threads_a_cpu,
                      be_error *error) {
    const unsigned cpus = BE_MIN(bench->rig->machine.usable_cpus, BE_LESSON_CPUS);
    if (threads_a_cpu == 1 && cpus < 2)
        return BE_FAIL(error, BE_UNAVAILABLE, "it needs two CPUs");
    if (threads_a_cpu > 1 && cpus < bench->rig->machine.usable_cpus)
        return BE_FAIL(error, BE_UNAVAILABLE, "it takes at most %d CPUs; narrow them with taskset",
                       BE_LESSON_CPUS);
    lesson *l = aligned_alloc(alignof(lesson), sizeof *l);
    if (!l)
        return BE_NO_MEMORY(error);
    l->count = 0, l->cpus = cpus, l->counts = (be_list){0};
    be_list_add_range(&l->counts, 1, cpus, BE_STEPS_DOUBLING);
    const be_pool_options options = {.threads = threads_a_cpu * cpus,
                                     .pin = bench->pin,
                                     .spin_ns = threads_a_cpu > 1 ? 0 : INT64_MAX};
    be_status status = be_pool_create_on(&bench->rig->machine, &options, &l->pool, error);
    if (status == BE_OK) {
        be_pool_leave(l->pool);
        fill(l);
        status =
            be_bench_compare(bench, l->timed, l->records, l->count, be_bench_left_ns(bench), error);
        be_pool_destroy(l->pool);
    }
    for (size_t i = 0; i < l->count; i++)
        pthread_barrier_destroy(&l->trials[i].job.barrier);
    free(l);
    return status == BE_OK ? be_bench_facts(bench, json_pack("{si}", "threads", (int)cpus), error)
                           : status;
}

/* Eight counters fit into a line. */
static void false_sharing(lesson *l) {
    for (uint64_t gap_bytes = 8; gap_bytes <= BE_WIDEST_GAP_BYTES; gap_bytes *= 2) {
        for (size_t alone = 0; alone < BE_COUNT(sharing_names); alone++) {
            const unsigned threads = alone ? 1 : BE_MIN(l->cpus, 8);
            be_lesson_job *job = add_case(l, sharing_names[alone], gap_bytes, be_add_to_own_counter,
                                          threads, (uint64_t)threads * ADDITIONS);
            job->count = job->steps, job->gap_bytes = gap_bytes;
        }
    }
}

static void contention(lesson *l) {
    be_pool_fn *const ways[] = {be_add_under_mutex, be_add_atomically, be_add_privately};
    for (const uint64_t *threads = l->counts.values; threads < l->counts.values + l->counts.count;
         threads++)
        for (size_t way = 0; way < BE_COUNT(ways); way++)
            add_case(l, contention_names[way], *threads, ways[way], (unsigned)*threads, ADDITIONS)
                ->count = ADDITIONS;
}

static void imbalance(lesson *l) {
    be_pool_fn *const ways[] = {be_work_rising, be_work_evenly};
    const uint64_t share = be_ceil_div(RISING_ITEMS, l->cpus);
    for (uint64_t chunk = share; chunk; chunk /= 4) {
        for (size_t way = 0; way < BE_COUNT(ways); way++) {
            be_lesson_job *job = add_case(l, imbalance_names[way], chunk, ways[way], l->cpus,
                                          (uint64_t)RISING_ITEMS * RISING_ITEMS);
            job->count = RISING_ITEMS, job->chunk = chunk == share ? 0 : chunk;
        }
    }
}

static void oversubscription(lesson *l) {
    be_pool_fn *const ways[] = {be_work_and_spin, be_work_and_sleep, be_work_on};
    for (unsigned threads = l->cpus; threads <= 4 * l->cpus; threads *= 2)
        for (size_t way = 0; way < BE_COUNT(ways); way++)
            add_case(l, crowding_names[way], threads, ways[way], threads,
                     (uint64_t)l->cpus * THREAD_STEPS);
}

static void scaling(lesson *l) {
    const uint64_t whole = (uint64_t)4 * THREAD_STEPS, serial = whole / 100 * SERIAL_PERCENT;
    for (const uint64_t *threads = l->counts.values; threads < l->counts.values + l->counts.count;
         threads++) {
        for (size_t weak = 0; weak < BE_COUNT(scaling_names); weak++) {
            const uint64_t each = (whole - serial) / (weak ? 1 : *threads) / PHASES * PHASES;
            add_case(l, scaling_names[weak], *threads, be_work_on, (unsigned)*threads,
                     each * *threads)
                ->serial_steps = serial;
        }
    }
}

be_status be_measure_false_sharing(be_bench *bench, be_error *error) {
    return hold(bench, false_sharing, 1, error);
}

be_status be_measure_contention(be_bench *bench, be_error *error) {
    return hold(bench, contention, 1, error);
}

be_status be_measure_imbalance(be_bench *bench, be_error *error) {
    return hold(bench, imbalance, 1, error);
}

be_status be_measure_oversubscription(be_bench *bench, be_error *error) {
    return hold(bench, oversubscription, 4, error);
}

be_status be_measure_scaling(be_bench *bench, be_error *error) {
    return hold(bench, scaling, 1, error);
}
