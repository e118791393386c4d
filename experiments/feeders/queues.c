/* CUDA reads its count of hardware queues once, so each sample of one takes a new process. */
#include "experiments/feeders/feed.h"
#include "harness/process/gpu_probe.h"
#include "harness/start_up.h"

#include <stdlib.h>

enum { CASES = BE_COUNT(queue_cases) };

typedef struct queue_sample {
    double job_ns, median_ns, p99_ns;
} queue_sample;

typedef struct queue_trial {
    be_bench *bench;
    const char *count;
    size_t rounds;
    queue_sample taken[BE_MAX_SAMPLES][CASES * MOST_COUNTS];
} queue_trial;

/* The process ends at once, so nothing is closed. */
static be_status feed_with_queues(void *context, void *reply, be_error *error) {
    const queue_trial *trial = context;
    const be_list counts = be_feeder_counts(trial->bench);
    queue_sample *taken = reply;
    be_feeders feeders;
    setenv(BE_QUEUES_VARIABLE, trial->count, 1);
    BE_TRY(be_feeders_open(&feeders, trial->bench, be_last_count(&counts), REAL_ITEMS, error));
    for (size_t i = 0; i < CASES * counts.count; i++) {
        const queue_case *c = &queue_cases[i / counts.count];
        be_feed feed = {.feeders = &feeders, .job = c->job, .way = c->way};
        const be_timed timed = be_feed_timed(&feed, (unsigned)counts.values[i % counts.count]);
        BE_TRY(timed.enter(timed.self, error));
        BE_TRY(be_concurrent_calls_sample(&feed.concurrent, &taken[i].job_ns, error));
        timed.leave(timed.self);
        taken[i].median_ns = be_latencies_at(&feed.concurrent.latencies, 0.5);
        taken[i].p99_ns = be_latencies_at(&feed.concurrent.latencies, 0.99);
    }
    return BE_OK;
}

static be_status run_with_queues(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    queue_trial *trial = self;
    queue_sample *taken = trial->taken[trial->rounds++];
    BE_TRY(be_gpu_fresh(&trial->bench->rig->gpu,
                        &(be_child){.body = feed_with_queues,
                                    .context = trial,
                                    .reply = taken,
                                    .reply_bytes = sizeof *trial->taken},
                        error));
    *elapsed_ns = taken->job_ns;
    return BE_OK;
}

static be_status record_queues(const queue_trial *trial, be_timed *timed, be_error *error) {
    const be_list counts = be_feeder_counts(trial->bench);
    for (size_t i = 0; i < (timed->status == BE_OK ? CASES * counts.count : 1); i++) {
        const uint64_t threads = counts.values[i % counts.count];
        for (size_t round = 0; round < timed->samples.count; round++)
            timed->samples.ns[round] = trial->taken[round][i].job_ns;
        BE_TRY(
            be_bench_record(trial->bench, timed,
                            &(be_measurement){.group = queue_cases[i / counts.count].group,
                                              .label = trial->count,
                                              .size = threads,
                                              .callers = (unsigned)threads,
                                              .queues = (unsigned)strtoul(trial->count, NULL, 10),
                                              .call_median_ns = trial->taken[0][i].median_ns,
                                              .call_p99_ns = trial->taken[0][i].p99_ns},
                            error));
    }
    return BE_OK;
}

/* What the first process could afford, the others measure too. */
be_status be_measure_queues(be_bench *bench, be_error *error) {
    enum { TRIALS = BE_COUNT(queue_counts) };
    if (bench->quick)
        return BE_OK;
    if (bench->replica.number
            ? !be_study_find(be_journal_study(bench->journal), queue_cases->group, queue_counts[0])
            : TRIALS * be_bench_least_rounds(bench) * bench->rig->gpu.process_ns >
                  be_bench_left_ns(bench))
        return be_journal_note(bench->journal, BE_UNAVAILABLE, BE_QUEUES_VARIABLE,
                               BE_TOO_FEW_START_UPS, error);
    queue_trial *trials = calloc(TRIALS, sizeof *trials);
    if (!trials)
        return BE_NO_MEMORY(error);
    be_timed timed[TRIALS];
    for (size_t i = 0; i < TRIALS; i++) {
        trials[i].bench = bench, trials[i].count = queue_counts[i];
        timed[i] = (be_timed){
            .self = &trials[i], .run = run_with_queues, .self_timed = true, .single = true};
    }
    be_bench_sample(bench, timed, TRIALS, 0);
    be_status status = BE_OK;
    for (size_t i = 0; status == BE_OK && i < TRIALS; i++)
        status = record_queues(&trials[i], &timed[i], error);
    free(trials);
    return status;
}
