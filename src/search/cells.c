#include "search/cells.h"

#include <stdlib.h>

static int by_cell(const void *left, const void *right) {
    const be_measurement *a = *(const be_measurement *const *)left,
                         *b = *(const be_measurement *const *)right;
    if (a->number != b->number)
        return a->number - b->number;
    return a->size != b->size ? (a->size > b->size) - (a->size < b->size) : a->race - b->race;
}

be_status be_cells_read(be_cells *cells, const be_search *search, const be_study *study,
                        be_error *error) {
    *cells = (be_cells){.search = search};
    size_t total = 0, count = 0;
    for (unsigned i = 0; i < search->case_count; i++) {
        const be_study *records = i ? study->fresh : study;
        if (!i || study->fresh)
            cells->cases[i] = be_study_group(records, search->group);
        total += cells->cases[i].count;
    }
    cells->sorted = calloc(total + 1, sizeof(const be_measurement *));
    cells->starts = calloc(search->case_count * search->count + 1, sizeof *cells->starts);
    if (!cells->sorted || !cells->starts)
        return BE_NO_MEMORY(error);
    for (unsigned i = 0; i < search->case_count; i++) {
        size_t at = count;
        BE_EACH_MEASUREMENT(m, &cells->cases[i]) {
            if ((size_t)m->number >= search->count)
                return BE_FAIL(error, BE_FAILED, "the results hold a config that this run lacks");
            cells->sorted[count++] = m;
        }
        qsort(cells->sorted + at, count - at, sizeof(const be_measurement *), by_cell);
        for (size_t number = 0; number < search->count; number++) {
            while (at < count && (size_t)cells->sorted[at]->number == number)
                at++;
            cells->starts[i * search->count + number + 1] = at;
        }
    }
    return BE_OK;
}

void be_cells_free(be_cells *cells) {
    free(cells->sorted);
    free(cells->starts);
}

/* One config's measurements in one case. */
typedef struct curve {
    const be_measurement *const *begin, *const *end;
} curve;

static curve curve_of(const be_cells *cells, be_cell cell) {
    const size_t *start = &cells->starts[cell.in_case * cells->search->count + (size_t)cell.number];
    return (curve){cells->sorted + start[0], cells->sorted + start[1]};
}

bool be_is_confirming(const be_search *search, const be_measurement *m) {
    return m->stage == BE_STAGE_CONFIRM && search->stage != BE_STAGE_CONFIRM;
}

const be_measurement *be_cell_find(const be_cells *cells, be_cell cell) {
    for (curve rest = curve_of(cells, cell); rest.begin < rest.end; rest.begin++)
        if ((*rest.begin)->size == cell.size &&
            be_is_confirming(cells->search, *rest.begin) == cell.confirming)
            return *rest.begin;
    return NULL;
}

unsigned be_cell_processes(const be_cells *cells, be_cell cell) {
    const be_measurement *m = be_cell_find(cells, cell);
    return m ? be_process_count(&m->samples) : 0;
}

bool be_cell_is_open(const be_cells *cells, be_cell cell) {
    const be_search *search = cells->search;
    const be_measurement *m = be_cell_find(cells, cell);
    return !(search->configs[cell.number].not_in >> cell.in_case & 1) &&
           (!m || m->samples.count + BE_MOST_ROUNDS <= BE_MAX_SAMPLES) &&
           search->can_run(search->subject, cell.number, cell.size);
}

uint64_t be_cell_reach(const be_cells *cells, be_cell cell) {
    const curve own = curve_of(cells, cell);
    return own.begin < own.end ? own.end[-1]->size : 0;
}

/* A new measurement is checked more thoroughly than a later one, and costs more. */
static be_cell_estimate as_new(const be_measurement *m) {
    return (be_cell_estimate){m->level_ns, m->first_effort};
}

/* What lies beyond the figure at `base` is scaled, and what is fixed stays. */
static be_cell_estimate scale(be_cell_estimate base, be_cell_estimate to, double factor) {
    return (be_cell_estimate){
        base.time_ns + factor * (to.time_ns - base.time_ns),
        {base.effort.own_ns + factor * (to.effort.own_ns - base.effort.own_ns),
         base.effort.setup_ns + factor * (to.effort.setup_ns - base.effort.setup_ns)}};
}

/* Above the largest size. Time grows at least in proportion, and by a higher power of the size if
 * it has done so. */
static be_cell_estimate extrapolate(curve own, uint64_t size) {
    const be_measurement *last = own.end[-1], *before = NULL;
    be_cell_estimate least = as_new(last);
    for (; own.begin < own.end; own.begin++) {
        const be_measurement *m = *own.begin;
        least.time_ns = fmin(least.time_ns, m->level_ns);
        least.effort.own_ns = fmin(least.effort.own_ns, m->first_effort.own_ns);
        least.effort.setup_ns = fmin(least.effort.setup_ns, m->first_effort.setup_ns);
        before = 2 * m->size <= last->size ? m : before;
    }
    const double slope = before ? log(last->level_ns / before->level_ns) /
                                      log((double)last->size / (double)before->size)
                                : 1,
                 growth =
                     pow((double)size / (double)last->size, fmin(fmax(floor(slope + 0.3), 1), 3));
    return scale(least, as_new(last), growth);
}

/* From the config's own records. Outside their sizes, only if it has no parent to go by. */
static be_cell_estimate own_guess(const be_cells *cells, be_cell cell) {
    const be_measurement *below = NULL, *above = NULL, *m = be_cell_find(cells, cell);
    if (m)
        return (be_cell_estimate){m->level_ns, m->effort};
    const curve own = curve_of(cells, cell);
    for (curve rest = own; rest.begin < rest.end && !above; rest.begin++)
        *((*rest.begin)->size < cell.size ? &below : &above) = *rest.begin;
    if (above && above->size == cell.size)
        return (be_cell_estimate){above->level_ns, above->effort};
    if (below && above)
        return scale(as_new(below), as_new(above),
                     (double)(cell.size - below->size) / (double)(above->size - below->size));
    if (cells->search->configs[cell.number].parent)
        return (be_cell_estimate){0};
    return below ? extrapolate(own, cell.size) : above ? as_new(above) : (be_cell_estimate){0};
}

be_cell_estimate be_cell_guess(const be_cells *cells, be_cell cell) {
    be_cell_estimate guess = own_guess(cells, cell);
    while (guess.time_ns == 0 && (cell.number = cells->search->configs[cell.number].parent))
        guess = own_guess(cells, cell);
    return guess;
}
