/* What the search asks a subject to measure. */
#ifndef BE_SEARCH_TASKS_H
#define BE_SEARCH_TASKS_H

#include "search/cells.h"

/* One race, in this process. */
typedef struct be_task {
    uint64_t size;
    be_race_stage stage;
    int race;
    bool confirming;
    bool required; /* even past the budget */
    bool at_end;   /* it is the first at the smallest size, or at the largest that all will reach */
    double cost_ns;
    uint8_t cases[BE_MOST_CONFIGS]; /* for each config, a bit for each case that it is to run in */
} be_task;

enum { BE_MOST_TASKS = 256 };

typedef struct be_tasks {
    size_t count;
    be_task at[BE_MOST_TASKS]; /* the most urgent first */
} be_tasks;

/* The listed task for the cell's race, or NULL. */
be_task *be_tasks_find(be_tasks *tasks, be_cell cell);

/* Adds the cell to its race's task, which it starts if need be. NULL if the list is full. */
be_task *be_tasks_add(be_tasks *tasks, const be_cells *cells, be_cell cell);

#endif
