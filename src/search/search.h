/* What to sample next: a pure function of the records, the question and the time left.
 *
 * After a thin first pass, each answer lists the samples that would narrow it, with what each would
 * gain. The next process takes those that gain the most for their cost. So the search can stop at
 * any moment, and it spends little where the answer is already clear. */
#ifndef BE_SEARCH_SEARCH_H
#define BE_SEARCH_SEARCH_H

#include "search/tasks.h"

typedef struct be_time_left {
    double left_ns;
    double first_pass_ns; /* how much of that the first pass may still take */
    bool in_first_pass;
    double process_ns; /* what a new process costs before it measures anything */
} be_time_left;

/* In the first pass it lists one race, and is to be asked again by the same process. Afterwards it
 * lists all the races of one process. It lists none when the pass, or the search, is over. */
be_status be_search_next(const be_search *search, const be_study *study, be_time_left time,
                         be_tasks *tasks, be_error *error);

/* What the races that must be run, whatever the budget, are expected to take. */
double be_search_required_ns(const be_search *search, const be_study *study);

#endif
