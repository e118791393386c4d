#ifndef BE_SUBJECTS_WORKLOAD_CHECK_H
#define BE_SUBJECTS_WORKLOAD_CHECK_H

#include "base/parse.h"
#include "harness/bench.h"
#include "runtime/profile/tuning.h"

/* One process's part of racing a tuning's picks, at sizes that it never saw, against more configs
 * than it tried. The last journals the fact "check": a row for each size, with the times of the
 * pick, of the best, and of three fixed rules. With the bench's also_fresh, it checks the tuning's
 * fresh twin too. The sizes lie between the ends of `within`, or else of the tuning. */
be_status be_check_tuning(be_bench *bench, const be_problem *problem, const be_tuning *tuning,
                          const be_list *within, be_error *error);

#endif
