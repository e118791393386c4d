/* What happens between calls. Back-to-back loops flatter a spinning pool and warm caches. */
#ifndef BE_SUBJECTS_WORKLOAD_CALL_GAP_H
#define BE_SUBJECTS_WORKLOAD_CALL_GAP_H

#include "runtime/pattern.h"
#include "subjects/workload/drive.h"

/* Does what comes before one call and is off the clock, which includes undoing the last one's work
 * in place. Adds the CPU time that this itself took to *spent_ns. */
be_status be_call_gap(be_pattern pattern, be_plan *plan, int64_t *spent_ns, be_error *error);

/* Once, before the first fresh cycle. */
be_status be_prepare_writes(be_dataset *data, be_error *error);

/* The two ends of a fresh cycle, on the calling thread. The first also undoes work in place. */
void be_write_inputs(const be_plan *plan);
void be_read_outputs(const be_plan *plan);

#endif
