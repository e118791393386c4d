#include "search/best.h"

#include "search/crossings.h"
#include "stats/gate.h"
#include "stats/ranges.h"

static bool is_in(const be_search *search, int number, unsigned family) {
    return number == 0 || search->configs[number].family == family;
}

/* The config that is fastest by its records, or else by the estimates; -1 if none has either. */
static int leader_at(const be_cells *cells, be_cell cell, unsigned family) {
    const be_measurement *measured = NULL;
    int guessed = -1;
    double least_ns = INFINITY;
    for (cell.number = 0; (size_t)cell.number < cells->search->count; cell.number++) {
        if (!is_in(cells->search, cell.number, family))
            continue;
        const be_measurement *m = be_cell_find(cells, cell);
        const double ns = be_cell_guess(cells, cell).time_ns;
        if (m && (!measured || be_is_ahead(m, measured)))
            measured = m;
        if (ns > 0 && ns < least_ns && be_cell_is_open(cells, cell))
            guessed = cell.number, least_ns = ns;
    }
    return measured && measured->level_ns <= least_ns ? measured->number : guessed;
}

/* Each other config may be faster than the leader by as much as its interval allows, and that is
 * what a closer look can gain. One without a record has only its estimate. */
static void challenge_leader(be_wishes *wishes, be_cell cell, unsigned family) {
    const be_cells *cells = wishes->cells;
    const int leader = cell.number = leader_at(cells, cell, family);
    if (leader < 0)
        return;
    const be_measurement *ahead = be_cell_find(cells, cell);
    const double leader_ns = be_cell_guess(cells, cell).time_ns;
    for (cell.number = 0; (size_t)cell.number < cells->search->count; cell.number++) {
        if (!is_in(cells->search, cell.number, family))
            continue;
        const be_measurement *m = be_cell_find(cells, cell);
        if (!m) {
            const double ns = be_cell_guess(cells, cell).time_ns;
            be_wish_for(wishes, cell, leader, leader,
                        ns > 0 ? log(be_allowance(0) * leader_ns / ns) / BE_MIN_SAMPLES : 0);
        } else if (ahead && m != ahead) {
            const be_duel duel = be_duel_of(ahead, m);
            be_wish_to_settle(wishes, cell.in_case, &duel, leader,
                              log(BE_FASTER_MARGIN / duel.ratio.low));
        }
    }
}

static void narrow_boundaries(be_wishes *wishes, unsigned in_case, unsigned family) {
    const be_search *search = wishes->cells->search;
    bool among[BE_MOST_CONFIGS];
    for (size_t number = 0; number < search->count; number++)
        among[number] = is_in(search, (int)number, family);
    be_ranges ranges;
    be_ranges_find(&wishes->cells->cases[in_case], among, &ranges);
    for (size_t i = 1; i < ranges.count; i++)
        be_wish_for_boundary(wishes, in_case, be_boundary_at(&ranges, i));
}

static bool starts_family(const be_search *search, size_t number) {
    for (size_t i = 1; i < number; i++)
        if (search->configs[i].family == search->configs[number].family)
            return false;
    return true;
}

void be_wish_for_best(be_wishes *wishes) {
    const be_search *search = wishes->cells->search;
    for (be_cell cell = {0}; cell.in_case < search->case_count; cell.in_case++) {
        /* Larger sizes come in through the curves, a step at a time. */
        const uint64_t reach = search->with_first ? be_cell_reach(wishes->cells, cell) : UINT64_MAX;
        for (size_t number = 1; number < search->count; number++) {
            if (!starts_family(search, number))
                continue;
            for (size_t at = 0; at < search->sizes.count && search->sizes.values[at] <= reach;
                 at++) {
                cell.size = search->sizes.values[at];
                challenge_leader(wishes, cell, search->configs[number].family);
            }
            if (!search->grid_only)
                narrow_boundaries(wishes, cell.in_case, search->configs[number].family);
        }
    }
}

/* The verdict is the point of such a run, so it outbids all else. A failure must not rest on one or
 * two processes, whatever the budget. */
void be_wish_for_gate(be_wishes *wishes) {
    const be_study *study = wishes->cells->cases;
    BE_EACH_MEASUREMENT(other, study) {
        const be_measurement *expected =
            be_measured_at(study, be_expected_at(study, other->size), other->size);
        if (other->stage != BE_STAGE_GRID || !expected || expected == other)
            continue;
        const be_duel duel = be_duel_of(other, expected);
        const be_gate_verdict verdict = be_gate_against(study, expected, other).verdict;
        if (verdict == BE_GATE_UNDECIDED ||
            (verdict == BE_GATE_STALE && duel.processes < BE_MIN_SAMPLES))
            be_wish_again(wishes, 0, &duel, other->number,
                          verdict == BE_GATE_STALE && duel.processes < 3
                              ? INFINITY
                              : 100.0 / (duel.processes + 1));
    }
}
