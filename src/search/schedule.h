/* Which wishes the next process meets: those that gain the most for their cost. */
#ifndef BE_SEARCH_SCHEDULE_H
#define BE_SEARCH_SCHEDULE_H

#include "search/tasks.h"
#include "search/wishes.h"

/* process_ns is what a process costs before it measures anything. */
void be_schedule(be_wishes *wishes, double left_ns, double process_ns, be_tasks *tasks);

#endif
