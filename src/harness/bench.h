/* What an experiment has to work with: the hardware, the journal and a share of the time. */
#ifndef BE_HARNESS_BENCH_H
#define BE_HARNESS_BENCH_H

#include "base/parse.h"
#include "harness/process/shared_state.h"
#include "harness/timing/disturbance.h"
#include "harness/timing/sampler.h"
#include "records/journal.h"

#include "runtime/pattern.h"
#include "runtime/plan.h"

/* The fewest processes whose range holds the true median 95% of the time. */
enum { BE_PROCESSES = 6 };

/* A study is measured by one process after another, each of which runs its measuring function and
 * adds samples to the same measurements. */
typedef struct be_replica {
    unsigned count;     /* that each race gets; 0 stands for 1 */
    unsigned number;    /* of this one, from 0 */
    unsigned first_id;  /* what records call number 0; more than 0 when a study is resumed */
    bool crashed;       /* an earlier one has */
    bool again;         /* out: another is wanted. It starts as true for the first count - 1 */
    int64_t started_ns; /* when this one was asked for */
    int64_t study_deadline_ns;
    be_shared_state *shared;
} be_replica;

typedef struct be_bench {
    be_rig *rig;
    be_journal *journal;
    uint64_t seed;
    be_isa isa;
    be_pin pin;
    const char *const *settings; /* "KEY=VALUE" for any workload that has KEY; ends with NULL */
    be_pattern pattern;
    bool also_fresh; /* sweeps and tunings measure the fresh pattern too */
    bool quick;
    bool allow_noise; /* advise even from disturbed samples */
    double precision;
    be_replica replica;
    int64_t deadline_ns; /* of this process, if all that are still to come take as long */
    void (*progress)(void *context, const char *activity); /* optional */
    void (*overrun)(void *context, double needed_ns);      /* optional */
    void *progress_context;

    be_random order; /* shuffles the rounds */
    int races;       /* the latest race's number. Every process counts them alike */
    be_load_monitor monitor;
    int64_t referenced_ns; /* when the reference operations were last timed */
} be_bench;

/* The time until the deadline; never negative. */
double be_bench_left_ns(const be_bench *bench);

static inline unsigned be_bench_processes(const be_bench *bench) {
    return BE_MAX(1, bench->replica.count);
}

/* The rounds that a process must take, so that all of them together give an interval. */
static inline unsigned be_bench_least_rounds(const be_bench *bench) {
    return (unsigned)be_ceil_div(BE_MIN_SAMPLES, be_bench_processes(bench));
}

/* How much of that time should go to this size, and not to those after it. */
double be_bench_share_ns(const be_bench *bench, const be_list *sizes, size_t at);

void be_bench_progress(const be_bench *bench, const char *activity);

/* Says that the study needs at least so much more time, for the user to hear if that is past the
 * budget. INFINITY says that it is past it by an amount not yet known. */
void be_bench_foresee(const be_bench *bench, double needed_ns);

/* Whether the CPUs were taken away since the last time of asking. */
bool be_bench_disturbed(be_bench *bench);

/* Times and journals the reference operations, unless that was done a moment ago. */
void be_bench_time_references(be_bench *bench);

/* The workload with the bench's seed, instruction set and settings. */
be_status be_bench_problem(const be_bench *bench, const be_workload *workload, be_problem *problem,
                           be_error *error);

/* Samples them on the real clock, as one new race. Returns the least that this could have
 * taken. */
double be_bench_sample(be_bench *bench, be_timed *timed, size_t count, double budget_ns);

/* The same within the latest race. See the sampler for most_rounds. */
double be_bench_resample(be_bench *bench, be_timed *timed, size_t count, double budget_ns,
                         unsigned most_rounds);

/* Writes the samples into the measurement and journals it as part of the latest race.
 * After a failure, it journals that under the measurement's label. */
be_status be_bench_record(be_bench *bench, const be_timed *timed, be_measurement *measurement,
                          be_error *error);

/* Both of the above, for those whose records need nothing but their samples. */
be_status be_bench_compare(be_bench *bench, be_timed *timed, be_measurement *records, size_t count,
                           double budget_ns, be_error *error);

/* Notes that the GPU's part of an experiment is left out, and why. */
be_status be_bench_skip_gpu(be_bench *bench, be_error *error);

/* Journals facts that are no timings, and takes over the object's reference. */
be_status be_bench_facts(be_bench *bench, json_t *facts, be_error *error);

#endif
