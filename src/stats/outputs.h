/* Whether a command's combinations print the same. */
#ifndef BE_STATS_OUTPUTS_H
#define BE_STATS_OUTPUTS_H

#include "records/results.h"

/* Of the first combination that has run at this size, or NULL. The others are held against it. */
const be_measurement *be_first_output(const be_study *study, uint64_t size);

/* Whether that combination's own runs at that size differ, in any race. */
bool be_output_varies(const be_study *study, const be_measurement *own);

/* Another combination at that size that has ever printed something else, or NULL. */
const be_measurement *be_other_output(const be_study *study, const be_measurement *own);

#endif
