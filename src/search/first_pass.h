/* The thin first pass: every plain config once, at growing sizes, all in one process. It shows
 * roughly where the answers lie, and what each sample costs. */
#ifndef BE_SEARCH_FIRST_PASS_H
#define BE_SEARCH_FIRST_PASS_H

#include "search/tasks.h"

/* Lists its next race, or nothing once it is over. It may take spare_ns more. */
void be_first_pass(const be_cells *cells, double spare_ns, be_tasks *tasks);

/* Whether this size is measured whatever the budget. */
bool be_size_is_required(const be_cells *cells, uint64_t size);

/* Whether the cell must get the search's least number of processes, at such a size. */
bool be_cell_is_plain(const be_cells *cells, be_cell cell);

/* What the races that are required will still take. */
double be_required_ns(const be_cells *cells);

#endif
