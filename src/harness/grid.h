/* Spending a budget on a list of growing sizes. */
#ifndef BE_HARNESS_GRID_H
#define BE_HARNESS_GRID_H

#include "base/parse.h"

/* What a sweep always gets for narrowing and confirming, as a share of its budget. */
#define BE_REFINING_SHARE 0.2

/* From 1 to the largest. Below a hundred items a call's time is a straight line, so few are there.
 */
be_list be_usual_sizes(uint64_t largest);

/* How much of the time for the sizes from `at` on should go to that one. */
double be_share_of_rest(const be_list *sizes, size_t at);

/* Where serial's call is shorter than this, what a race costs is noise on its fixed part, and says
 * nothing about the next size. */
#define BE_TELLING_CALL_NS 50e3

/* The least that the race at this size will cost, going by what those before it did. */
double be_next_cost_ns(const be_list *sizes, size_t at, const double *least_ns);

typedef enum be_grid_step { BE_GRID_RACE, BE_GRID_PASS, BE_GRID_END } be_grid_step;

/* Whether to race this size, to pass over it so as to reach the largest, or to end below it. */
be_grid_step be_grid_next(const be_list *sizes, size_t at, const double *least_ns, double left_ns,
                          double budget_ns);

/* So many of the sizes, evenly spaced, with the largest always among them. */
be_list be_thin_out(const be_list *sizes, size_t count);

/* Whether this size, which is not the last, may be the last that the time allows. */
bool be_grid_may_end(const be_list *sizes, size_t at, const double *least_ns, double left_ns);

#endif
