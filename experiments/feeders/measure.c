#include "experiments/feeders/feed.h"
#include "harness/process/gpu_probe.h"
#include "kernels/workloads.h"
#include "subjects/workload/race.h"

#include <stdlib.h>

enum { MOST_FEEDS = MOST_COUNTS * JOBS * WAYS };

typedef struct table {
    be_feeders feeders;
    size_t count;
    be_feed feeds[MOST_FEEDS];
    be_timed timed[MOST_FEEDS];
    be_measurement records[MOST_FEEDS];
} table;

static void add(table *t, be_feed feed, unsigned threads, be_measurement record) {
    t->feeds[t->count] = feed;
    t->feeds[t->count].feeders = &t->feeders;
    t->timed[t->count] = be_feed_timed(&t->feeds[t->count], threads);
    t->records[t->count++] = record;
}

static be_status hold(table *t, be_bench *bench, double budget_ns, be_error *error) {
    for (size_t i = 0; i < t->count; i++)
        if (t->records[i].verified)
            t->timed[i].status = be_feed_check(&t->feeds[i], &t->timed[i], &t->timed[i].error);
    be_bench_sample(bench, t->timed, t->count, budget_ns);
    for (size_t i = 0; i < t->count; i++) {
        be_concurrent_calls_describe(&t->feeds[i].concurrent, &t->records[i]);
        t->records[i].queues = be_gpu_queues();
        BE_TRY(be_bench_record(bench, &t->timed[i], &t->records[i], error));
    }
    t->count = 0;
    return BE_OK;
}

static be_status feed_in_all_ways(table *t, be_bench *bench, be_error *error) {
    be_list counts = be_feeder_counts(bench);
    BE_TRY(be_feeders_open(&t->feeders, bench, (bench->quick ? 1 : 2) * be_last_count(&counts),
                           REAL_ITEMS, error));
    for (int job = bench->quick ? REAL_JOB : 0; job < JOBS; job++)
        for (int way = 0; way < WAYS; way++)
            for (const uint64_t *threads = counts.values; threads < counts.values + counts.count;
                 threads++)
                add(t, (be_feed){.job = job, .way = way}, (unsigned)*threads,
                    (be_measurement){.group = job_names[job],
                                     .label = way_names[way],
                                     .size = *threads,
                                     .verified =
                                         job == REAL_JOB && *threads == be_last_count(&counts)});
    BE_TRY(hold(t, bench, be_bench_left_ns(bench) / 2, error));
    if (bench->quick)
        return BE_OK;
    /* Waits differ most where threads outnumber the CPUs. */
    be_list_add(&counts, 2 * be_last_count(&counts));
    for (const be_wait *wait = feeder_waits; wait < feeder_waits + BE_COUNT(feeder_waits); wait++)
        for (const uint64_t *threads = counts.values; threads < counts.values + counts.count;
             threads++)
            add(t, (be_feed){.job = SHORT_KERNEL, .way = OWN_STREAM, .wait = *wait},
                (unsigned)*threads,
                (be_measurement){
                    .group = waits_group, .label = be_wait_names[*wait], .size = *threads});
    return hold(t, bench, be_bench_left_ns(bench) / 2, error);
}

/* Twice, since a break-even rests on sizes that were confirmed. */
static be_status feed_one_size(table *t, be_bench *bench, uint64_t items, be_error *error) {
    BE_TRY(be_feeders_open(&t->feeders, bench, 1, items, error));
    for (int again = 0; again < 2; again++) {
        for (int way = OWN_STREAM; way <= ON_THE_CPU; way++)
            add(t, (be_feed){.job = REAL_JOB, .way = way}, 1,
                (be_measurement){.group = batching_group,
                                 .label = way_names[way],
                                 .size = items,
                                 .stage = again ? BE_STAGE_CONFIRM : BE_STAGE_GRID,
                                 .verified = !again});
        BE_TRY(hold(t, bench, 0, error));
    }
    return BE_OK;
}

static be_status measure_gpu(be_bench *bench, be_error *error) {
    BE_TRY(be_gpu_start_or_die(&bench->rig->gpu, 0, error));
    table *t = calloc(1, sizeof *t);
    if (!t)
        return BE_NO_MEMORY(error);
    be_status status = feed_in_all_ways(t, bench, error);
    be_feeders_close(&t->feeders);
    be_list sizes = {0};
    be_list_add_range(&sizes, 50, 50000, BE_STEPS_SIZES);
    for (size_t i = 0; status == BE_OK && !bench->quick && i < sizes.count; i++) {
        status = feed_one_size(t, bench, sizes.values[i], error);
        be_feeders_close(&t->feeders);
    }
    free(t);
    return status;
}

static be_status measure_cpu(be_bench *bench, double budget_ns, be_error *error) {
    static const uint64_t sizes[] = {REAL_ITEMS / 8, REAL_ITEMS * 16};
    const be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    const be_list counts = be_feeder_counts(bench);
    const size_t races = counts.count * BE_COUNT(sizes);
    for (const uint64_t *callers = counts.values; callers < counts.values + counts.count;
         callers++) {
        const unsigned threads = bench->rig->machine.usable_cpus / (unsigned)*callers;
        be_configs configs = {1, {BE_CONFIG(&be_executor_serial, 0)}, {false}};
        if (threads > 1)
            be_configs_add(&configs,
                           BE_CONFIG(&be_executor_pool, .threads = threads, .pin = bench->pin));
        const be_text group = be_textf("callers:%u", (unsigned)*callers);
        bench->pattern.callers = (unsigned)*callers;
        for (size_t i = 0; i < BE_COUNT(sizes); i++)
            BE_TRY(be_race_run(bench,
                               &(be_race){.problem = &problem,
                                          .size = sizes[i],
                                          .group = group.text,
                                          .budget_ns = budget_ns / (double)races},
                               &configs, error));
    }
    return BE_OK;
}

be_status be_measure_feeders(be_bench *bench, be_error *error) {
    const be_gpu *gpu = &bench->rig->gpu;
    BE_TRY(gpu->api ? be_measure_queues(bench, error) : be_bench_skip_gpu(bench, error));
    BE_TRY(measure_cpu(bench, be_bench_left_ns(bench) / 8, error));
    return gpu->api ? measure_gpu(bench, error) : BE_OK;
}
