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

be_status be_measure_threads(be_bench *bench, be_error *error) {
    for (size_t i = 0; i < BE_COUNT(cases); i++) {
        be_problem problem;
        BE_TRY(be_bench_problem(bench, cases[i].workload, &problem, error));
        be_race race = {.problem = &problem,
                        .size = bench->quick ? cases[i].quick_size : cases[i].size,
                        .group = cases[i].name,
                        .budget_ns = be_bench_left_ns(bench) * (i == 0   ? 0.15
                                                                : i == 1 ? 0.75
                                                                         : 1)};
        BE_TRY(race_placements(bench, &race, error));
    }
    return BE_OK;
}
