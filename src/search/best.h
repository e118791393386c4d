/* Which is best at each size, and where does that change? */
#ifndef BE_SEARCH_BEST_H
#define BE_SEARCH_BEST_H

#include "search/wishes.h"

void be_wish_for_best(be_wishes *wishes);

/* Is the expected config near enough to the best? */
void be_wish_for_gate(be_wishes *wishes);

#endif
