/* Samples that would narrow an answer, each with what it would gain. */
#ifndef BE_SEARCH_WISHES_H
#define BE_SEARCH_WISHES_H

#include "search/cells.h"
#include "stats/duels.h"

enum { BE_WISH_CONFIGS = 3 };

/* One more process for a few configs in one race. */
typedef struct be_wish {
    be_cell cell;                    /* with the config that it is about */
    int others[BE_WISH_CONFIGS - 1]; /* those that run beside it; the same again if fewer do */
    /* What it promises for each process that it needs. The unit is the logarithm of a ratio: of
     * sizes for an interval that narrows, and of times for a choice that improves. It is infinite
     * for a sample that is required. */
    double gain;
    double rank; /* the gain for each nanosecond */
} be_wish;

typedef struct be_wishes {
    const be_cells *cells;
    size_t count, capacity;
    be_wish *at;
    bool out_of_memory;
} be_wishes;

/* Ignores a wish that gains nothing, or that the subject cannot meet. */
void be_wish_for(be_wishes *wishes, be_cell cell, int other, int third, double gain);

/* One more process for this duel, with a third config beside it. */
void be_wish_again(be_wishes *wishes, unsigned in_case, const be_duel *duel, int third,
                   double gain);

/* The same, unless it is settled. The gain is that of settling it. */
void be_wish_to_settle(be_wishes *wishes, unsigned in_case, const be_duel *duel, int third,
                       double gain);

/* Each config's own curve over the grid, and what the search requires. */
void be_wish_for_curves(be_wishes *wishes);

#endif
