/* The second half of a sweep: races of two, at the sizes that each comparison asks for. */
#ifndef BE_MEASURE_REFINE_H
#define BE_MEASURE_REFINE_H

#include "measure/sweep.h"

/* least_ns[i] is the least that the grid's race at sizes.values[i] cost. Only the comparisons of
 * entries that are not out are refined. */
be_status be_refine(be_bench *bench, be_sweep *sweep, const double *least_ns, be_error *error);

#endif
