/* For each workload: from what size does each way of running it pay? */
#include "experiments/experiment.h"
#include "subjects/workload/configs.h"
#include "subjects/workload/sweep.h"

be_status be_measure_sweep(const be_problem *problem, be_bench *bench, be_error *error) {
    be_sweep sweep = {.problem = problem, .own_sizes = true};
    const uint64_t largest = be_problem_largest(problem);
    if (bench->quick)
        be_list_add_range(&sweep.sizes, be_ceil_div(largest, 1000000), be_ceil_div(largest, 10),
                          BE_STEPS_DECADES);
    else
        sweep.sizes = be_usual_sizes(largest);
    be_selection selection = {.pin = bench->pin};
    selection.sparse = true;
    if (bench->quick) {
        selection.threads = (be_list){1, {bench->rig->machine.usable_cpus}};
        selection.streams = (be_list){1, {BE_DEFAULT_STREAMS}};
    }
    BE_TRY(be_configs_list(&bench->rig->machine, problem, &selection, &sweep.configs, error));
    return be_sweep_run(bench, &sweep, error);
}
