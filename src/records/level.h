/* Putting the times of one race on equal terms. A search measures its configs in different
 * processes, and a machine can be half as fast in one as in the next. */
#ifndef BE_RECORDS_LEVEL_H
#define BE_RECORDS_LEVEL_H

#include "records/measurement.h"

/* Sets level_ns in each of one study's measurements. */
void be_level(be_measurement *all, size_t measured);

#endif
