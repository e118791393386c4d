/* What starting and ending CUDA costs a process. A report has one figure for that. */
#ifndef BE_RECORDS_CUDA_COST_H
#define BE_RECORDS_CUDA_COST_H

#include "records/results.h"

/* The group and labels under which the experiment "startup" records it. */
#define BE_USUAL_START "lazy loading (default)"
#define BE_TEARDOWN_LAP "teardown"
#define BE_TOTAL_LAP "all steps"

/* Each measurement has its own process's single reading among its one-off costs. Where the run has
 * timed many new processes, their median takes its place. */
void be_share_cuda_cost(const be_results *results);

#endif
