#include "subjects/workload/solo.h"

be_status be_solo_open(be_solo *solo, be_rig *rig, const be_problem *problem, uint64_t size,
                       be_config config, be_error *error) {
    const unsigned cpus = rig->machine.usable_cpus;
    solo->plan = (be_plan){0};
    BE_TRY(be_dataset_lay_out(&solo->data, rig, problem, size,
                              BE_MAX(cpus, be_config_workers(&config)), error));
    BE_TRY(be_dataset_open(&solo->data, config.threads > 1 ? config.threads : cpus, config.pin,
                           error));
    BE_TRY(be_drive_open(&solo->plan, &solo->data, &config, error));
    return be_drive_verify(&solo->plan, error);
}

void be_solo_close(be_solo *solo) {
    be_plan_close(&solo->plan);
    be_dataset_close(&solo->data);
}
