#include "base/parse.h"
#include "experiments/lab/balance.h"
#include "experiments/streams/records.h"
#include "kernels/polynomial/polynomial.h"
#include "kernels/workloads.h"
#include "subjects/workload/race.h"

static const unsigned chunk_counts[] = {1, 4, 32, 256};

static be_configs list_configs(const be_bench *bench, uint64_t size) {
    be_list counts = {0};
    be_list_add_range(&counts, 1, bench->quick ? 8 : BE_MAX_STREAMS, BE_STEPS_DOUBLING);
    be_configs configs = {0};
    for (be_memory memory = 0; memory < BE_MEMORY_KINDS; memory++)
        for (size_t cut = 0; cut < BE_COUNT(chunk_counts) - bench->quick; cut++)
            for (size_t i = 0; i < counts.count && counts.values[i] <= chunk_counts[cut]; i++)
                be_configs_add(&configs,
                               BE_CONFIG(&be_executor_gpu, .streams = (unsigned)counts.values[i],
                                         .threads = bench->rig->machine.usable_cpus,
                                         .pin = bench->pin, .memory = be_memory_names[memory],
                                         .chunk = size / chunk_counts[cut]));
    return configs;
}

/* The first process finds the degree for all. */
static be_status settle_problem(be_bench *bench, uint64_t size, be_problem *problem,
                                be_error *error) {
    double *degree = &problem->params[BE_POLYNOMIAL_DEGREE];
    if (bench->replica.number == 0) {
        BE_TRY(be_balanced_polynomial(bench, size, problem, error));
        return be_bench_facts(bench, json_pack("{sf}", "degree", *degree), error);
    }
    *problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    *degree = be_json_number_at(be_journal_study(bench->journal)->facts, "degree");
    return BE_OK;
}

be_status be_measure_streams(be_bench *bench, be_error *error) {
    const uint64_t size = bench->quick ? 1600000 : 8000000;
    be_problem problem;
    BE_TRY(settle_problem(bench, size, &problem, error));
    be_configs configs = list_configs(bench, size);
    be_race race = {.problem = &problem, .size = size, .budget_ns = be_bench_left_ns(bench)};
    return be_race_run(bench, &race, &configs, error);
}
