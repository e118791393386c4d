/* Measuring a tuning. Each function does one process's part. The last process journals the result
 * as the fact "tuning", and that of the fresh pattern as "tuning" within the fact "fresh". */
#ifndef BE_SUBJECTS_WORKLOAD_TUNE_H
#define BE_SUBJECTS_WORKLOAD_TUNE_H

#include "subjects/workload/configs.h"

/* Ends by the study's deadline, leaving out the largest sizes if it must. Empty sizes: the default.
 */
be_status be_tune_workload(be_bench *bench, const be_problem *problem,
                           const be_selection *selection, const be_list *sizes, be_error *error);

/* The fixed costs and the bandwidths that estimates rest on. */
be_status be_tune_overheads(be_bench *bench, be_error *error);

#endif
