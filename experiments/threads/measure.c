#include "base/parse.h"
#include "experiments/threads/records.h"
#include "kernels/workloads.h"
#include "runtime/machine/placement.h"
#include "subjects/workload/race.h"

/* The pages lie where the race's widest pool touched them. So with several NUMA nodes, each
 * placement needs a race of its own to be fair. */
static be_status race_placements(be_bench *bench, be_race *race, be_error *error) {
    const be_machine *machine = &bench->rig->machine;
    const unsigned together = machine->topology.nodes > 1 ? 1 : BE_COUNT(be_pin_names);
    race->budget_ns *= together / (double)(size_t)BE_COUNT(be_pin_names);
    be_list counts = {0};
    be_list_add_range(&counts, 1, machine->usable_cpus, BE_STEPS_DOUBLING);
    for (unsigned first = 0; first < BE_COUNT(be_pin_names); first += together) {
        be_configs configs = {0};
        be_configs_add(&configs, BE_CONFIG(&be_executor_serial, 0));
        for (unsigned pin = first; pin < first + together; pin++)
            /* On one node, scattering is the same as compact. */
            for (size_t i = 0;
                 i < counts.count && (pin != BE_PIN_SCATTER || machine->topology.nodes > 1); i++)
                be_configs_add(&configs,
                               BE_CONFIG(&be_executor_pool, .threads = (unsigned)counts.values[i],
                                         .pin = pin));
        BE_TRY(be_race_try(bench, race, &configs, error));
    }
    return BE_OK;
}

static be_status race_case(be_bench *bench, size_t index, double budget_ns, be_error *error) {
    be_problem problem;
    BE_TRY(be_bench_problem(bench, cases[index].workload, &problem, error));
    const be_text group = group_of(index, bench->pattern.cache == BE_CACHE_FRESH);
    be_race race = {.problem = &problem,
                    .size = bench->quick ? cases[index].quick_size : cases[index].size,
                    .group = group.text,
                    .budget_ns = budget_ns};
    return race_placements(bench, &race, error);
}

be_status be_measure_threads(be_bench *bench, be_error *error) {
    static const double shares[BE_COUNT(cases)] = {0.15, 0.75, 1}; /* of the time that is left */
    const be_cache_state asked = bench->pattern.cache;
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        const double budget_ns = shares[i] * be_bench_left_ns(bench) / (1 + bench->also_fresh);
        BE_TRY(race_case(bench, i, budget_ns, error));
        bench->pattern.cache = BE_CACHE_FRESH;
        const be_status status = bench->also_fresh ? race_case(bench, i, budget_ns, error) : BE_OK;
        bench->pattern.cache = asked;
        BE_TRY(status);
    }
    return BE_OK;
}
