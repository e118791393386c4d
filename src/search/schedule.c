#include "search/schedule.h"

#include <stdlib.h>

/* An answer takes about this many processes in a row, so one may use only such a share of the time
 * that is left. */
static const double processes_to_come = 40;

/* But it may always sample for so many times as long as it takes to start. */
static const double least_yield = 5;

/* The most of the time left that one sample with a start of its own may take. */
static const double own_start_share = 0.08;

static be_cell member(const be_wish *wish, size_t index) {
    be_cell cell = wish->cell;
    cell.number = index ? wish->others[index - 1] : cell.number;
    return cell;
}

static be_start start_of(const be_search *search, const be_wish *wish) {
    be_start start = BE_START_NONE;
    for (size_t i = 0; i < BE_WISH_CONFIGS; i++)
        start = BE_MAX(start, search->configs[member(wish, i).number].start);
    return start;
}

/* One that has never run is taken to cost as much as the first config. */
static be_effort effort_of(const be_cells *cells, be_cell cell) {
    const be_search *search = cells->search;
    be_effort effort = be_cell_guess(cells, cell).effort;
    if (effort.own_ns == 0) {
        effort = be_cell_guess(cells, (be_cell){.size = cell.size}).effort;
        effort.own_ns += search->configs[cell.number].start == BE_START_OWN ? search->start_ns : 0;
    }
    effort.own_ns = fmax(effort.own_ns, fmax(search->least_ns, 1));
    return effort;
}

typedef struct price {
    double first_ns, others_ns, setup_ns;
} price;

/* Without what the task has already; it may be NULL. */
static price price_of(const be_cells *cells, const be_wish *wish, const be_task *task) {
    price total = {0};
    for (size_t i = 0; i < BE_WISH_CONFIGS; i++) {
        const be_cell cell = member(wish, i);
        bool paid = task && task->cases[cell.number] >> cell.in_case & 1;
        for (size_t k = 0; k < i; k++)
            paid |= member(wish, k).number == cell.number;
        const be_effort effort = paid ? (be_effort){0} : effort_of(cells, cell);
        *(i ? &total.others_ns : &total.first_ns) += effort.own_ns;
        total.setup_ns = task ? 0 : fmax(total.setup_ns, effort.setup_ns);
    }
    return total;
}

static int by_race(const void *left, const void *right) {
    const be_cell *a = &((const be_wish *)left)->cell, *b = &((const be_wish *)right)->cell;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size)
                              : a->confirming - b->confirming;
}

static int by_rank(const void *left, const void *right) {
    const be_wish *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank) : by_race(a, b);
}

/* Wishes share the cost of their race's data and baseline, and of starting CUDA, in proportion to
 * what they gain. */
static void rank(be_wishes *wishes) {
    const be_search *search = wishes->cells->search;
    be_wish *const end = wishes->at + wishes->count;
    qsort(wishes->at, wishes->count, sizeof *wishes->at, by_race);
    double gpu_gain = 0;
    for (const be_wish *wish = wishes->at; wish < end; wish++)
        gpu_gain += start_of(search, wish) == BE_START_SHARED ? wish->gain : 0;
    for (be_wish *first = wishes->at, *next; first < end; first = next) {
        double race_gain = 0;
        for (next = first; next < end && by_race(first, next) == 0; next++)
            race_gain += next->gain;
        for (be_wish *wish = first; wish < next; wish++) {
            const price cost = price_of(wishes->cells, wish, NULL);
            const bool gpu = start_of(search, wish) == BE_START_SHARED;
            wish->rank = isinf(wish->gain) ? INFINITY
                                           : 1 / (cost.first_ns / wish->gain +
                                                  (cost.others_ns + cost.setup_ns) / race_gain +
                                                  (gpu ? search->start_ns / gpu_gain : 0));
        }
    }
    qsort(wishes->at, wishes->count, sizeof *wishes->at, by_rank);
}

static void grant(const be_cells *cells, const be_wish *wish, double cost_ns, be_tasks *tasks) {
    be_task *task = NULL;
    for (size_t i = 0; i < BE_WISH_CONFIGS; i++)
        task = be_tasks_add(tasks, cells, member(wish, i));
    if (!task)
        return;
    if (cells->search->with_first)
        task->cases[0] |= (uint8_t)(1U << wish->cell.in_case);
    task->cost_ns += cost_ns;
    task->required |= isinf(wish->gain);
}

/* What costs several processes' shares gets its turn in one of so many. */
static bool is_due(unsigned process, double cost_ns, double share_ns) {
    return fmod(process, fmax(1, ceil(cost_ns / share_ns))) == 0;
}

/* What a process has been given so far. */
typedef struct load {
    double left_ns, share_ns, spent_ns;
    be_start started;
    bool gpu_is_due;
} load;

static bool may_start(const load *so_far, be_start start, double cost_ns, bool first) {
    if (!start || so_far->started)
        return !start || start == so_far->started;
    return start == BE_START_OWN ? cost_ns < own_start_share * so_far->left_ns
                                 : first || so_far->gpu_is_due;
}

/* It stops at the first wish that is over its share, or lesser ones would use up that one's time.
 */
void be_schedule(be_wishes *wishes, double left_ns, double process_ns, be_tasks *tasks) {
    const be_search *search = wishes->cells->search;
    if (!wishes->count)
        return;
    rank(wishes);
    const unsigned process = be_next_process(wishes->cells->cases);
    const double share_ns = fmax(1, fmax(left_ns / processes_to_come, least_yield * process_ns));
    load so_far = {.left_ns = left_ns - process_ns,
                   .share_ns = share_ns,
                   .gpu_is_due = is_due(process, search->start_ns, share_ns)};
    for (const be_wish *wish = wishes->at; wish < wishes->at + wishes->count; wish++) {
        const be_start start = start_of(search, wish);
        const price cost = price_of(wishes->cells, wish, be_tasks_find(tasks, wish->cell));
        const bool required = isinf(wish->gain);
        const double start_ns = start == BE_START_SHARED && !so_far.started ? search->start_ns : 0,
                     race_ns = cost.first_ns + cost.others_ns + cost.setup_ns,
                     total_ns = so_far.spent_ns + start_ns + race_ns;
        if (!may_start(&so_far, start, required ? -INFINITY : race_ns, required || !tasks->count) ||
            (!required && total_ns > so_far.left_ns))
            continue;
        const bool over = race_ns > 0 && total_ns - start_ns > so_far.share_ns;
        if (over && !required && tasks->count &&
            (so_far.spent_ns > so_far.share_ns / 2 || !is_due(process, race_ns, share_ns)))
            break;
        /* CUDA's start is not part of the share. A race that overruns the share extends it by the
         * time that its data took to make, so that other configs can use that data too. */
        if (over || start_ns > 0)
            so_far.share_ns = fmax(so_far.share_ns + start_ns, total_ns + cost.setup_ns);
        grant(wishes->cells, wish, race_ns + start_ns, tasks);
        so_far.spent_ns = total_ns;
        so_far.started = start ? start : so_far.started;
    }
}
