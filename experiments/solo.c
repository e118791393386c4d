#include "experiments/solo.h"

be_status be_solo_open(be_solo *solo, const be_bench *bench, const be_problem *problem,
                       uint64_t size, be_config config, be_error *error) {
    config = be_config_trim(config);
    solo->runner = (be_runner){0};
    BE_TRY(be_task_plan(&solo->task, bench->rig, problem, size, error));
    BE_TRY(be_task_open(&solo->task, bench->rig->machine.usable_cpus, bench->pin, error));
    BE_TRY(be_runner_open(&solo->runner, &solo->task, &config, error));
    return be_runner_verify(&solo->runner, error);
}

void be_solo_close(be_solo *solo) {
    be_runner_close(&solo->runner);
    be_task_close(&solo->task);
}
