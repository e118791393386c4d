#include "search/first_pass.h"

/* Fewer sizes show no crossing. */
enum { LEAST_SIZES = 3 };

/* Between neighbouring sizes. Further ahead than the longest, a cost is only magnified noise. */
static const double usual_step = 9, longest_step = 101;

bool be_cell_is_plain(const be_cells *cells, be_cell cell) {
    const be_candidate *config = &cells->search->configs[cell.number];
    return !config->parent && (config->start != BE_START_OWN || cells->search->every_size) &&
           be_cell_is_open(cells, cell);
}

static bool is_measured(const be_cells *cells, uint64_t size) {
    BE_EACH_MEASUREMENT(m, cells->cases) {
        if (m->size == size)
            return true;
    }
    return false;
}

/* The index of the largest size of the grid that has records, or -1. */
static int last_measured(const be_cells *cells) {
    int at = (int)cells->search->sizes.count - 1;
    while (at >= 0 && !is_measured(cells, cells->search->sizes.values[at]))
        at--;
    return at;
}

static size_t count_measured(const be_cells *cells, uint64_t below) {
    const be_list *sizes = &cells->search->sizes;
    size_t count = 0;
    for (size_t at = 0; at < sizes->count && sizes->values[at] < below; at++)
        count += is_measured(cells, sizes->values[at]);
    return count;
}

bool be_size_is_required(const be_cells *cells, uint64_t size) {
    return cells->search->every_size ||
           (is_measured(cells, size) && count_measured(cells, size) < LEAST_SIZES);
}

/* To bring each plain config up to so many processes; with 0, to give it one more. One that has
 * never run is taken to cost as much as the others do on average. Costs stop growing at `step`
 * times the largest size that a config has run at. */
static double cost_within(const be_cells *cells, uint64_t size, unsigned processes, double step) {
    const be_search *search = cells->search;
    double total_ns = 0, setup_ns = 0, known_ns = 0, known = 0, unknown = 0;
    for (be_cell cell = {.size = size}; cell.in_case < search->case_count; cell.in_case++) {
        for (cell.number = 0; (size_t)cell.number < search->count; cell.number++) {
            if (!be_cell_is_plain(cells, cell))
                continue;
            const double runs =
                processes ? fmax(0, (double)processes - be_cell_processes(cells, cell)) : 1;
            be_cell near = cell;
            if (!be_cell_find(cells, cell) && be_cell_reach(cells, cell))
                near.size = (uint64_t)fmin((double)size, step * (double)be_cell_reach(cells, cell));
            const be_effort effort = be_cell_guess(cells, near).effort;
            total_ns += runs * effort.own_ns, setup_ns = fmax(setup_ns, runs * effort.setup_ns);
            known_ns += effort.own_ns, known += effort.own_ns > 0;
            unknown += effort.own_ns > 0 ? 0 : runs;
        }
    }
    return total_ns + setup_ns + unknown * fmax(search->least_ns, known_ns / fmax(1, known));
}

static double cost_at(const be_cells *cells, uint64_t size, unsigned processes) {
    return cost_within(cells, size, processes, longest_step);
}

double be_required_ns(const be_cells *cells) {
    const be_search *search = cells->search;
    const unsigned processes = BE_MAX(1, search->least_processes);
    const int last = last_measured(cells);
    size_t sizes = count_measured(cells, UINT64_MAX);
    double total_ns = 0;
    for (int at = 0; at < (int)search->sizes.count; at++)
        if (be_size_is_required(cells, search->sizes.values[at]) ||
            (at > last && sizes++ < LEAST_SIZES))
            total_ns += cost_at(cells, search->sizes.values[at], processes);
    return total_ns;
}

/* The index of the size after this one, or -1 if none fits. Where even small sizes cost much, as
 * with a long gap between calls, the steps grow so as to reach the largest. */
static int next_size(const be_cells *cells, int last, double spare_ns) {
    const be_search *search = cells->search;
    const uint64_t *sizes = search->sizes.values;
    const int end = (int)search->sizes.count;
    int next = last + 1;
    if (search->own_sizes && last >= 0) {
        const double from = (double)sizes[last],
                     steps = fmax(1, spare_ns / 2 / cost_at(cells, sizes[last], 0)),
                     step = fmax(usual_step, pow((double)sizes[end - 1] / from, 1 / steps));
        while (next + 1 < end && (double)sizes[next] < step * from &&
               (double)sizes[next + 1] < longest_step * from)
            next++;
    }
    const bool required = search->every_size || count_measured(cells, UINT64_MAX) < LEAST_SIZES;
    /* One that must run anyway may as well be as large as costs little more. */
    const double most_ns =
        fmax(spare_ns, required && last + 1 < end ? 1.5 * cost_at(cells, sizes[last + 1], 1) : 0);
    while (next < end && next > last + required && cost_at(cells, sizes[next], 1) > most_ns)
        next--;
    return next > last && next < end ? next : -1;
}

/* If a size is too far ahead to tell whether it fits, one on the way is measured first. */
static uint64_t step_towards(const be_cells *cells, uint64_t size, double spare_ns) {
    const be_search *search = cells->search;
    uint64_t reach = 0;
    BE_EACH_MEASUREMENT(m, cells->cases) {
        reach = BE_MAX(reach, m->size);
    }
    if (search->every_size || (double)size <= longest_step * (double)reach ||
        cost_at(cells, size, 1) > spare_ns || cost_within(cells, size, 1, INFINITY) <= spare_ns)
        return size;
    uint64_t nearer = reach * (uint64_t)(longest_step - 1);
    nearer = search->round ? search->round(search->subject, nearer) : nearer;
    return nearer > reach && nearer < size ? nearer : size;
}

/* Those that start CUDA themselves wait for a later process. */
static be_task *list_missing(const be_cells *cells, uint64_t size, be_tasks *tasks) {
    const be_search *search = cells->search;
    be_task *task = NULL;
    for (be_cell cell = {.size = size}; cell.in_case < search->case_count; cell.in_case++) {
        for (cell.number = 0; (size_t)cell.number < search->count; cell.number++) {
            if (!be_cell_is_plain(cells, cell) || be_cell_find(cells, cell) ||
                search->configs[cell.number].start == BE_START_OWN)
                continue;
            task = be_tasks_add(tasks, cells, cell);
            if (search->with_first)
                be_tasks_add(tasks, cells, (be_cell){.in_case = cell.in_case, .size = size});
        }
    }
    return task;
}

void be_first_pass(const be_cells *cells, double spare_ns, be_tasks *tasks) {
    const be_list *sizes = &cells->search->sizes;
    const int last = last_measured(cells);
    /* A run that was cut off may have left a race incomplete. */
    const bool may_complete = last >= 0 && be_size_is_required(cells, sizes->values[last]);
    be_task *task = may_complete ? list_missing(cells, sizes->values[last], tasks) : NULL;
    int at = last;
    while (!task && (at = next_size(cells, at, spare_ns)) >= 0)
        task = list_missing(cells, step_towards(cells, sizes->values[at], spare_ns), tasks);
    if (!task)
        return;
    task->required = true;
    task->cost_ns = cost_at(cells, task->size, 1);
    /* It may be the last, if the time would not cover a much larger one too. */
    task->at_end = task->size == sizes->values[at] &&
                   (at == 0 || at + 1 == (int)sizes->count ||
                    (!cells->search->every_size && usual_step * task->cost_ns > spare_ns));
}
