/* A question's records by case, config and size, and estimates for the sizes between. */
#ifndef BE_SEARCH_CELLS_H
#define BE_SEARCH_CELLS_H

#include "search/question.h"

typedef struct be_cells {
    const be_search *search;
    be_study cases[BE_MOST_CASES];
    const be_measurement **sorted; /* by case, config, size and race */
    size_t *starts;                /* of each config of each case in that list, and its end */
} be_cells;

/* One config at one size, in one case. */
typedef struct be_cell {
    unsigned in_case;
    int number;
    uint64_t size;
    bool confirming; /* in the second race at that size */
} be_cell;

/* Free the cells in any case. */
be_status be_cells_read(be_cells *cells, const be_search *search, const be_study *study,
                        be_error *error);
void be_cells_free(be_cells *cells);

bool be_is_confirming(const be_search *search, const be_measurement *m);

/* NULL if it has not been measured. */
const be_measurement *be_cell_find(const be_cells *cells, be_cell cell);
unsigned be_cell_processes(const be_cells *cells, be_cell cell);

/* Whether the subject can measure it, and its record has room for that. */
bool be_cell_is_open(const be_cells *cells, be_cell cell);

/* The largest size that its config has been measured at, or 0. */
uint64_t be_cell_reach(const be_cells *cells, be_cell cell);

typedef struct be_cell_estimate {
    double time_ns;
    be_effort effort; /* of one more process */
} be_cell_estimate;

/* From its own record, its config's other sizes, or its parent. Zeros without any of them. */
be_cell_estimate be_cell_guess(const be_cells *cells, be_cell cell);

#endif
