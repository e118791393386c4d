#include "search/wishes.h"

#include "search/first_pass.h"

#include <stdlib.h>

/* A point of a curve, beside a point that decides an answer. */
static const double curve_weight = 0.01;

/* No size is tried that is more than this much larger than the config has run at. */
static const double longest_step = 10;

void be_wish_for(be_wishes *wishes, be_cell cell, int other, int third, double gain) {
    const be_cells *cells = wishes->cells;
    const be_wish wish = {
        cell, {other, cells->search->with_first && third == other ? 0 : third}, gain, 0};
    bool open = gain > 0 && be_cell_is_open(cells, cell);
    for (size_t i = 0; open && i < BE_COUNT(wish.others); i++) {
        cell.number = wish.others[i];
        open = be_cell_is_open(cells, cell);
    }
    if (open && wishes->count == wishes->capacity) {
        be_wish *grown = reallocarray(wishes->at, wishes->capacity * 2 + 64, sizeof *grown);
        wishes->out_of_memory |= !grown;
        if (!grown)
            return;
        wishes->at = grown, wishes->capacity = wishes->capacity * 2 + 64;
    }
    if (open)
        wishes->at[wishes->count++] = wish;
}

/* The nearer a median is to either margin, the more it takes to tell on which side it lies. */
static double processes_to_settle(const be_duel *duel) {
    const double lead = fabs(log(duel->ratio.median));
    return 1 + log(be_allowance(2)) /
                   fmax(lead - log(BE_FASTER_MARGIN), log(BE_NO_WORSE_MARGIN) - lead);
}

void be_wish_again(be_wishes *wishes, unsigned in_case, const be_duel *duel, int third,
                   double gain) {
    const be_cell cell = {in_case, duel->challenger->number, duel->size,
                          be_is_confirming(wishes->cells->search, duel->challenger)};
    if (be_cell_processes(wishes->cells, cell) < BE_MOST_PROCESSES)
        be_wish_for(wishes, cell, duel->baseline->number, third, gain);
}

/* Calm samples outweigh disturbed ones only once there are more of them. */
void be_wish_to_settle(be_wishes *wishes, unsigned in_case, const be_duel *duel, int third,
                       double gain) {
    if (duel->disturbed || !be_is_settled(duel->ratio))
        be_wish_again(wishes, in_case, duel, third,
                      gain / (duel->disturbed ? duel->processes + 1 : processes_to_settle(duel)));
}

/* Another process narrows its interval by half of its allowance. That matters less, the further the
 * config is behind the fastest. */
static double gain_on_curve(const be_cells *cells, be_cell cell, bool required, double fastest_ns) {
    const be_search *search = cells->search;
    const unsigned processes = be_cell_processes(cells, cell);
    /* A config for large sizes only joins where the first config has run. */
    const bool joins = !be_cell_reach(cells, cell) && be_cell_is_plain(cells, cell);
    const uint64_t reach = be_cell_reach(cells, joins ? (be_cell){.in_case = cell.in_case} : cell);
    if (processes < BE_MAX(1, search->least_processes) && required && be_cell_is_plain(cells, cell))
        return INFINITY;
    if (!processes && (search->configs[cell.number].parent || !reach ||
                       (double)cell.size > (joins ? 1 : longest_step) * (double)reach))
        return 0;
    const double behind = be_cell_guess(cells, cell).time_ns / fastest_ns;
    /* Where only the best is sought, a loser needs just a second look, in case of a spike. */
    if (!search->pair_count && processes >= 2 && !be_is_no_worse(be_exactly(behind)))
        return 0;
    return curve_weight * log(be_allowance(processes)) / (1 + log(fmax(behind, 1)));
}

void be_wish_for_curves(be_wishes *wishes) {
    const be_cells *cells = wishes->cells;
    const be_search *search = cells->search;
    for (be_cell cell = {0}; cell.in_case < search->case_count; cell.in_case++) {
        for (size_t at = 0; at < search->sizes.count; at++) {
            cell.size = search->sizes.values[at];
            const bool required = be_size_is_required(cells, cell.size);
            double fastest_ns = INFINITY;
            for (cell.number = 0; (size_t)cell.number < search->count; cell.number++)
                if (be_cell_guess(cells, cell).time_ns > 0)
                    fastest_ns = fmin(fastest_ns, be_cell_guess(cells, cell).time_ns);
            for (cell.number = 0; (size_t)cell.number < search->count; cell.number++)
                be_wish_for(wishes, cell, cell.number, cell.number,
                            gain_on_curve(cells, cell, required, fastest_ns));
        }
    }
}
