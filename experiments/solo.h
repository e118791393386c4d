/* One configuration on a task of its own, for experiments that drive it by hand. */
#ifndef BE_EXPERIMENTS_SOLO_H
#define BE_EXPERIMENTS_SOLO_H

#include "exec/runner.h"
#include "measure/bench.h"

typedef struct be_solo {
    be_task task;
    be_runner runner;
} be_solo;

/* Its answer has been checked once this succeeds. Close it in any case. */
be_status be_solo_open(be_solo *solo, const be_bench *bench, const be_problem *problem,
                       uint64_t size, be_config config, be_error *error);
void be_solo_close(be_solo *solo);

#endif
