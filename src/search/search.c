#include "search/search.h"

#include "search/best.h"
#include "search/crossings.h"
#include "search/first_pass.h"
#include "search/schedule.h"

#include <stdlib.h>

static be_status plan_process(const be_cells *cells, be_time_left time, be_tasks *tasks,
                              be_error *error) {
    be_wishes wishes = {.cells = cells};
    be_wish_for_curves(&wishes);
    be_wish_for_crossings(&wishes);
    if (cells->search->best)
        be_wish_for_best(&wishes);
    if (cells->search->gate)
        be_wish_for_gate(&wishes);
    be_schedule(&wishes, time.left_ns, time.process_ns, tasks);
    free(wishes.at);
    return wishes.out_of_memory ? BE_NO_MEMORY(error) : BE_OK;
}

be_status be_search_next(const be_search *search, const be_study *study, be_time_left time,
                         be_tasks *tasks, be_error *error) {
    be_cells cells;
    tasks->count = 0;
    be_status status = be_cells_read(&cells, search, study, error);
    if (status == BE_OK && time.in_first_pass)
        be_first_pass(&cells, time.first_pass_ns, tasks);
    else if (status == BE_OK)
        status = plan_process(&cells, time, tasks, error);
    be_cells_free(&cells);
    return status;
}

double be_search_required_ns(const be_search *search, const be_study *study) {
    be_cells cells;
    const double ns =
        be_cells_read(&cells, search, study, &(be_error){""}) == BE_OK ? be_required_ns(&cells) : 0;
    be_cells_free(&cells);
    return ns;
}
