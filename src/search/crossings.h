/* Where do these two cross? */
#ifndef BE_SEARCH_CROSSINGS_H
#define BE_SEARCH_CROSSINGS_H

#include "search/wishes.h"
#include "stats/ranges.h"

/* For each of the search's pairs. */
void be_wish_for_crossings(be_wishes *wishes);

void be_wish_for_boundary(be_wishes *wishes, unsigned in_case, be_boundary boundary);

#endif
