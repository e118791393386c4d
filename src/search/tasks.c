#include "search/tasks.h"

be_task *be_tasks_find(be_tasks *tasks, be_cell cell) {
    for (be_task *task = tasks->at; task < tasks->at + tasks->count; task++)
        if (task->size == cell.size && task->confirming == cell.confirming)
            return task;
    return NULL;
}

/* A damaged file may hold any number, and must not make this overflow. */
static int after(int race) {
    return race % (INT32_MAX / 2) + 1;
}

/* That of the race in the records, or else the next free one. */
static int race_number(const be_tasks *tasks, const be_cells *cells, be_cell cell) {
    int next = cells->search->first_race;
    for (unsigned i = 0; i < cells->search->case_count; i++) {
        BE_EACH_MEASUREMENT(m, &cells->cases[i]) {
            if (m->size == cell.size && be_is_confirming(cells->search, m) == cell.confirming)
                return m->race;
            next = BE_MAX(next, after(m->race));
        }
    }
    for (size_t i = 0; i < tasks->count; i++)
        next = BE_MAX(next, after(tasks->at[i].race));
    return next;
}

be_task *be_tasks_add(be_tasks *tasks, const be_cells *cells, be_cell cell) {
    const be_search *search = cells->search;
    be_task *task = be_tasks_find(tasks, cell);
    if (!task && tasks->count < BE_MOST_TASKS) {
        const int race = race_number(tasks, cells, cell);
        task = &tasks->at[tasks->count++];
        *task = (be_task){.size = cell.size,
                          .stage = cell.confirming                          ? BE_STAGE_CONFIRM
                                   : be_list_has(&search->sizes, cell.size) ? search->stage
                                                                            : BE_STAGE_REFINE,
                          .race = race,
                          .confirming = cell.confirming};
    }
    if (task)
        task->cases[cell.number] |= (uint8_t)(1U << cell.in_case);
    return task;
}
