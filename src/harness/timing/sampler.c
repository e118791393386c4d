/* A round takes one sample of each config, in a new random order. So
 * drift reaches all alike, and the samples of one round can be compared as a pair. */
#include "harness/timing/sampler.h"

#include <math.h>

/* Long enough that reading the clock adds less than 0.1%. */
static const double batch_ns = 100e3;
/* A call this long has warmed up whatever it needs long before its end. */
static const double self_warming_ns = 10e6;
static const uint64_t largest_batch = 1 << 24;

/* An interval from very few samples is too often narrow by luck to stop on. */
enum { ROUNDS_BEFORE_PRECISION = 15 };

typedef struct timing {
    double counted_ns, wall_ns, busy_cpus;
} timing;

static be_status time_calls(const be_sampler *sampler, be_timed *who, timing *time) {
    double own_ns = 0;
    const int64_t start_ns = sampler->now_ns(sampler->context);
    const be_status status = who->run(who->self, who->samples.batch, &own_ns, &who->error);
    time->wall_ns = (double)(sampler->now_ns(sampler->context) - start_ns);
    time->counted_ns = who->self_timed ? own_ns : time->wall_ns;
    return status;
}

/* Grows the batch until it is long enough twice running, so that one hiccup cannot end it early. */
static be_status size_batch(const be_sampler *sampler, be_timed *who, timing time) {
    uint64_t *batch = &who->samples.batch;
    for (int long_enough = 0; time.wall_ns <= 30 * batch_ns && *batch < largest_batch;) {
        /* What a self-timed one does between its calls must not make a sample endless. */
        const double length_ns = BE_MAX(time.counted_ns, time.wall_ns / 20);
        long_enough = length_ns >= batch_ns ? long_enough + 1 : 0;
        if (long_enough == 2)
            break;
        if (!long_enough)
            *batch *= length_ns * 16 < batch_ns ? 8 : 2;
        BE_TRY(time_calls(sampler, who, &time));
    }
    return BE_OK;
}

typedef struct cpu_reading {
    int64_t cpu_ns, at_ns;
} cpu_reading;

/* The CPU clock can be slow to read, so a reading is dated to the middle of the time it took. */
static cpu_reading read_cpu(const be_sampler *sampler, const be_timed *who) {
    if (!who->cpu_ns)
        return (cpu_reading){0};
    const int64_t before_ns = sampler->now_ns(sampler->context), cpu_ns = who->cpu_ns(who->self);
    return (cpu_reading){.cpu_ns = cpu_ns,
                         .at_ns = (before_ns + sampler->now_ns(sampler->context)) / 2};
}

static be_status time_with_cpu(const be_sampler *sampler, be_timed *who, timing *time) {
    const cpu_reading before = read_cpu(sampler, who);
    BE_TRY(time_calls(sampler, who, time));
    const cpu_reading after = read_cpu(sampler, who);
    time->busy_cpus =
        (double)(after.cpu_ns - before.cpu_ns) /
        BE_MAX(1, who->self_timed ? time->counted_ns : (double)(after.at_ns - before.at_ns));
    return BE_OK;
}

static be_status warm_up_and_sample(const be_sampler *sampler, be_timed *who) {
    be_samples *samples = &who->samples;
    timing time;
    if (samples->count == 0)
        samples->batch = 1;
    BE_TRY(time_with_cpu(sampler, who, &time));
    if (!who->single && time.counted_ns < self_warming_ns * (double)samples->batch) {
        if (samples->count == 0)
            BE_TRY(size_batch(sampler, who, time));
        BE_TRY(time_with_cpu(sampler, who, &time));
    }
    who->busy_cpus[samples->count] = time.busy_cpus;
    samples->process[samples->count] = (uint16_t)sampler->process;
    samples->ns[samples->count++] = time.counted_ns / (double)samples->batch;
    return BE_OK;
}

static void take_sample(const be_sampler *sampler, be_timed *who) {
    if (who->sits_out)
        return;
    const int64_t start_ns = sampler->now_ns(sampler->context);
    if (who->status == BE_OK && who->enter)
        who->status = who->enter(who->self, &who->error);
    if (who->status != BE_OK)
        return;
    who->status = warm_up_and_sample(sampler, who);
    if (who->leave)
        who->leave(who->self);
    who->spent_ns += (double)(sampler->now_ns(sampler->context) - start_ns);
}

/* Those kept apart go last and first in turn, which costs one switch a round. */
static void run_round(const be_sampler *sampler, be_timed *timed, size_t count, size_t round) {
    size_t order[count];
    be_random_order(sampler->random, order, count);
    for (size_t part = 0; part < 2; part++)
        for (size_t i = 0; i < count; i++)
            if (timed[order[i]].apart == ((round + part) % 2 == 1))
                take_sample(sampler, &timed[order[i]]);
}

static bool all_precise(const be_sampler *sampler, const be_timed *timed, size_t count) {
    for (const be_timed *who = timed; who < timed + count; who++) {
        if (who->status != BE_OK || who->sits_out)
            continue;
        if (who->samples.count <
            (sampler->processes > 1 ? BE_MIN_SAMPLES : ROUNDS_BEFORE_PRECISION))
            return false;
        const be_interval time = be_median(who->samples.ns, who->samples.count);
        if (time.high - time.low > 2 * sampler->precision * time.median)
            return false;
    }
    return true;
}

double be_sample(const be_sampler *sampler, be_timed *timed, size_t count) {
    const int64_t start_ns = sampler->now_ns(sampler->context);
    sampler->disturbed(sampler->context);
    be_stop stop = BE_STOPS;
    double spent_ns = 0, least_ns = 0;
    const size_t processes = BE_MAX(1, sampler->processes),
                 least = sampler->most_rounds ? 1 : be_ceil_div(BE_MIN_SAMPLES, processes),
                 most = sampler->most_rounds
                            ? sampler->most_rounds
                            : BE_USUAL_MOST_ROUNDS / (processes > 1 ? 2 * processes : 1);
    size_t rounds = 0;
    while (stop == BE_STOPS) {
        run_round(sampler, timed, count, rounds);
        const double round_ns = (double)(sampler->now_ns(sampler->context) - start_ns) - spent_ns;
        const bool disturbed = sampler->disturbed(sampler->context);
        for (size_t i = 0; i < count; i++)
            timed[i].samples.flagged[rounds] = disturbed;
        spent_ns += round_ns;
        if (++rounds <= least)
            least_ns = spent_ns;
        if (all_precise(sampler, timed, count))
            stop = BE_STOP_PRECISION;
        else if (rounds >= least && spent_ns + round_ns > sampler->budget_ns)
            stop = BE_STOP_BUDGET;
        else if (rounds == most)
            stop = BE_STOP_ROUNDS;
    }
    for (be_timed *who = timed; who < timed + count; who++) {
        who->samples.stop = stop;
        if (who->samples.count)
            who->samples.busy_cpus = be_median(who->busy_cpus, who->samples.count).median;
    }
    return least_ns;
}
