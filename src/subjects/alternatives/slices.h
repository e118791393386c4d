/* Where to measure: along the one size, or along rows and columns of two, and then at new points.
 */
#ifndef BE_SUBJECTS_ALTERNATIVES_SLICES_H
#define BE_SUBJECTS_ALTERNATIVES_SLICES_H

#include "subjects/alternatives/race.h"

/* For be_slice_at. */
json_t *be_plan_slices(const be_alternatives *asked, uint64_t seed);

/* The program as it runs along this slice. Free its space. */
be_program be_program_along(const be_alternatives *asked, const be_slice *slice);

#endif
