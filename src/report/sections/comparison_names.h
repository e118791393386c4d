/* What the parts of a comparison call its sides and figures. */
#ifndef BE_REPORT_SECTIONS_COMPARISON_NAMES_H
#define BE_REPORT_SECTIONS_COMPARISON_NAMES_H

#include "compare/comparison.h"

/* Sides are set against each other one by one, unless they are many kinds of hardware. */
static inline size_t be_sides_shown(const be_comparison *all) {
    return all->by_groups && all->side_count > BE_MAX_SIDES ? 0 : all->side_count;
}

be_text be_short_name(const be_digest *side);

/* "reduce: pool of 8 at 100M" */
be_text be_change_name(const be_change *change);

#endif
