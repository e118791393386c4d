/* What an alternative pays once in each process. */
#ifndef BE_STATS_START_COST_H
#define BE_STATS_START_COST_H

#include "records/between.h"

/* Medians over new processes. */
typedef struct be_start_cost {
    size_t processes;
    double load_ns;  /* until the program or the file was ready, which all alternatives share */
    double first_ns; /* what its first call takes beyond its second */
} be_start_cost;

be_start_cost be_start_cost_of(const be_study *study, int number);

/* The fastest for a single call in a new process, among those at this one's size. The
 * holder, a number or -1, keeps its place while it is no worse. */
const be_measurement *be_fastest_once(const be_study *study, const be_study *slice,
                                      const be_measurement *place, int holder);

#endif
