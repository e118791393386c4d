/* Times the reference operations, in well under a millisecond. */
#ifndef BE_HARNESS_TIMING_REFERENCE_H
#define BE_HARNESS_TIMING_REFERENCE_H

#include "records/reference.h"

/* Those that cannot be timed are 0. */
void be_time_references(double ns[BE_REFERENCES]);

#endif
