/* One config on a dataset of its own, for experiments that drive it by hand. */
#ifndef BE_SUBJECTS_WORKLOAD_SOLO_H
#define BE_SUBJECTS_WORKLOAD_SOLO_H

#include "subjects/workload/drive.h"

typedef struct be_solo {
    be_dataset data;
    be_plan plan;
} be_solo;

/* Its answer has been checked once this succeeds. Close it in any case. */
be_status be_solo_open(be_solo *solo, be_rig *rig, const be_problem *problem, uint64_t size,
                       be_config config, be_error *error);
void be_solo_close(be_solo *solo);

#endif
