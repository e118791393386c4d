#include "experiments/idle_gap/records.h"
#include "kernels/workloads.h"
#include "subjects/workload/race.h"

static const double gaps_ns[] = {1e3, 1e4, 3e4, 1e5, 3e5, 1e6, 3e6, 1e7};

/* A measurement's group is its gap in nanoseconds. */
be_status be_measure_idle_gap(be_bench *bench, be_error *error) {
    const be_problem problem = be_problem_of(&be_workload_empty, bench->seed, bench->isa);
    const unsigned threads = bench->rig->machine.usable_cpus;
    if (threads < 2)
        return BE_FAIL(error, BE_UNAVAILABLE, "a pool needs two CPUs to have a worker that waits");
    be_configs configs = {0};
    for (be_wait wait = 0; wait <= BE_WAIT_JOIN; wait++)
        be_configs_add(&configs, BE_CONFIG(&be_executor_pool, .threads = threads, .pin = bench->pin,
                                           .wait = be_wait_names[wait]));
    const size_t count = BE_COUNT(gaps_ns) - bench->quick;
    for (size_t i = 0; i < count; i += 1 + bench->quick) {
        const be_text group = be_textf("%.0f", gaps_ns[i]);
        bench->pattern = (be_pattern){.gap_ns = gaps_ns[i]};
        be_race race = {.problem = &problem,
                        .size = threads,
                        .group = group.text,
                        .budget_ns = be_bench_left_ns(bench) / (double)(count - i + 1)};
        BE_TRY(be_race_run(bench, &race, &configs, error));
    }
    return BE_OK;
}
