/* A crossing lies between a loss and a win. Three things narrow it: settling a tie between them,
 * a new size between two that differ, and a second race at each end. */
#include "search/crossings.h"

#include "stats/judgement.h"

/* Sizes that are closer than this get none between them. */
static const double resolution = 1.15;

/* Of a comparison that the summary leaves out, and of a tie that can hardly move a verdict. */
static const double minor_weight = 0.02, idle_weight = 0.1;

/* Of one that has no answer yet, and of one in any case but the first. */
static const double open_weight = 4, later_case_weight = 0.5;

/* Of one whose interval is already within this factor. */
static const double narrow_weight = 0.1, narrow_enough = 1.45;

/* Of one of the first two points of a curve, which must outbid the narrowing of all others. */
static const double first_point_gain = 2000;

/* A gap is split once both its ends have so many processes, and the new size will need as many. */
enum { TELLING_PROCESSES = 4 };

typedef struct comparison {
    be_wishes *wishes;
    unsigned in_case;
    be_pair pair;
    double weight;
    be_duels duels;
    be_points points;
    be_crossing crossing;
} comparison;

static void compare(comparison *c, uint64_t from, uint64_t to) {
    be_pair_duels(&c->wishes->cells->cases[c->in_case], c->pair, &c->duels);
    be_duels_keep(&c->duels, from, to);
    be_points_of(&c->duels, &c->points);
    c->crossing = be_crossing_find(&c->duels);
}

static bool starts_cuda(const comparison *c) {
    return c->wishes->cells->search->configs[c->pair.challenger].start != BE_START_NONE;
}

/* A config that needs the GPU is also compared with the fastest that does not, so that one runs
 * beside it. For any other, this is the baseline. */
static int companion(const comparison *c, uint64_t size) {
    const be_cells *cells = c->wishes->cells;
    const be_search *search = cells->search;
    int fastest = c->pair.baseline;
    double least_ns = INFINITY;
    if (search->best || !starts_cuda(c))
        return fastest;
    for (be_cell cell = {c->in_case, 0, size, false}; (size_t)cell.number < search->count;
         cell.number++) {
        const double ns = be_cell_guess(cells, cell).time_ns;
        if (search->configs[cell.number].start == BE_START_NONE && ns > 0 && ns < least_ns &&
            be_cell_is_open(cells, cell))
            fastest = cell.number, least_ns = ns;
    }
    return fastest;
}

static void wish_for_race(const comparison *c, uint64_t size, bool confirming, double gain) {
    for (size_t i = 0; !confirming && i < c->duels.count; i++)
        if (c->duels.at[i].size == size)
            return;
    const be_cell cell = {c->in_case, c->pair.challenger, size, confirming};
    if (be_cell_processes(c->wishes->cells, cell) < BE_MOST_PROCESSES)
        be_wish_for(c->wishes, cell, companion(c, size), c->pair.baseline, c->weight * gain);
}

/* The nearest clear point from this one on, or an index outside the points. */
static int next_clear(const be_points *points, int from, int step) {
    while (from >= 0 && from < points->count && points->at[from].side == BE_TIED)
        from += step;
    return from;
}

static be_outcome side_at(const be_points *points, int index) {
    return index >= 0 && index < points->count ? points->at[index].side : BE_TIED;
}

/* Whether the nearest clear points from these two outwards went the same way. */
static bool is_idle(const be_points *points, int below, int above) {
    const be_outcome side = side_at(points, next_clear(points, below, -1));
    return side != BE_TIED && side == side_at(points, next_clear(points, above, 1));
}

/* Whether it has so many processes, or a lead with room to spare. */
static bool is_trusted(const be_duel *duel, unsigned processes) {
    return duel->processes >= processes ||
           be_outcome_by(duel->ratio, fmax(be_allowance(duel->processes), be_allowance(2))) !=
               BE_TIED;
}

/* Settling a duel would move an end of the interval up to it: the end on the side that its median
 * leans to. Where there is none, the duel stands for half of the way to each neighbour. */
static double stretch_of(const be_points *points, int below, int above, const be_duel *duel) {
    const be_outcome leaning = duel->ratio.median < 1 ? BE_FASTER : BE_SLOWER;
    const double size = (double)duel->size;
    const int low = next_clear(points, below, -1), high = next_clear(points, above, 1);
    if (side_at(points, low) == leaning && side_at(points, high) != leaning)
        return log(size / (double)points->at[low].size);
    if (side_at(points, high) == leaning && side_at(points, low) != leaning)
        return log((double)points->at[high].size / size);
    return log((above < points->count ? (double)points->at[above].size : size * 2) /
               (below >= 0 ? (double)points->at[below].size : size / 2)) /
           2;
}

/* A clear result from few processes may be chance, so it gets more where a neighbour or the other
 * race at its size differs. A
 * second race is fed only once the first is clear. */
static void settle_duels(const comparison *c) {
    const be_points *points = &c->points;
    int at = 0;
    for (const be_duel *duel = c->duels.at; duel < c->duels.at + c->duels.count; duel++) {
        while (at < points->count && points->at[at].size < duel->size)
            at++;
        if (duel > c->duels.at && duel[-1].size == duel->size && !be_is_settled(duel[-1].ratio))
            continue;
        const int above = at + (at < points->count && points->at[at].size == duel->size),
                  third = c->pair.best_cpu ? c->pair.baseline : companion(c, duel->size);
        const bool idle = is_idle(points, above - 1, at) && duel->size != c->crossing.low &&
                          duel->size != c->crossing.high;
        const double gain = c->weight * stretch_of(points, at - 1, above, duel);
        bool doubtful = false;
        for (int i = BE_MAX(at - 1, 0); i <= above && i < points->count; i++)
            doubtful |= points->at[i].side != be_outcome_of(duel->ratio);
        const bool contradicted = above > at && points->at[at].side != be_outcome_of(duel->ratio);
        if (doubtful && be_is_settled(duel->ratio) &&
            (contradicted ? duel->processes < BE_MOST_PROCESSES / 4
                          : !is_trusted(duel, BE_MIN_SAMPLES)))
            be_wish_again(c->wishes, c->in_case, duel, third, gain / (duel->processes + 1));
        else
            be_wish_to_settle(c->wishes, c->in_case, duel, third, gain * (idle ? idle_weight : 1));
    }
}

/* Where each process has to start CUDA, another size costs less than waiting. */
static bool is_known(const comparison *c, const be_point *point) {
    bool known = false;
    for (const be_duel *duel = c->duels.at; duel < c->duels.at + c->duels.count; duel++)
        known |= duel->size == point->size &&
                 is_trusted(duel, starts_cuda(c) ? TELLING_PROCESSES / 2 : TELLING_PROCESSES);
    return known;
}

/* The grid's size that is nearest the middle, or else the middle itself in two digits; 0 if there
 * is no size between the two. Every comparison cuts a gap alike, so that they can share races. */
static uint64_t size_between(const be_search *search, uint64_t low, uint64_t high) {
    const double middle = sqrt((double)low * (double)high),
                 unit = pow(10, fmax(0, floor(log10(middle)) - 1));
    uint64_t best = 0;
    for (const uint64_t *size = search->sizes.values;
         size < search->sizes.values + search->sizes.count; size++)
        if (*size > low && *size < high &&
            (!best || fabs(log((double)*size / middle)) < fabs(log((double)best / middle))))
            best = *size;
    if (best || (double)high < resolution * (double)low)
        return best;
    best = (uint64_t)(round(middle / unit) * unit);
    best = search->round ? search->round(search->subject, best) : best;
    return best > low && best < high ? best : 0;
}

static void split_gaps(const comparison *c) {
    for (const be_point *low = c->points.at; low + 1 < c->points.at + c->points.count; low++) {
        const be_point *high = low + 1;
        const int at = (int)(low - c->points.at);
        const uint64_t size = !is_idle(&c->points, at, at + 1) && low->side != high->side &&
                                      is_known(c, low) && is_known(c, high)
                                  ? size_between(c->wishes->cells->search, low->size, high->size)
                                  : 0;
        if (size)
            wish_for_race(c, size, false,
                          log((double)high->size / (double)low->size) / 2 / TELLING_PROCESSES);
    }
}

static void confirm_ends(const comparison *c) {
    for (size_t i = 0; i < c->crossing.confirm_count; i++) {
        const uint64_t size = c->crossing.confirm[i];
        if (!be_cell_find(c->wishes->cells,
                          (be_cell){c->in_case, c->pair.challenger, size, true}) ||
            !be_cell_find(c->wishes->cells, (be_cell){c->in_case, c->pair.baseline, size, true}))
            wish_for_race(c, size, true, 0.3);
    }
}

static void narrow(const comparison *c) {
    settle_duels(c);
    split_gaps(c);
    confirm_ends(c);
}

void be_wish_for_boundary(be_wishes *wishes, unsigned in_case, be_boundary boundary) {
    comparison c = {.wishes = wishes, .in_case = in_case, .pair = boundary.pair, .weight = 1};
    compare(&c, boundary.from, boundary.to);
    narrow(&c);
}

/* One that the first pass left out starts at the smallest size, and at a tenth of the largest. One
 * that has not won at its largest size goes on to the next. */
static void extend(const comparison *c) {
    const be_list *sizes = &c->wishes->cells->search->sizes;
    const be_point *last = c->points.count ? &c->points.at[c->points.count - 1] : NULL;
    if (c->duels.count < 2 &&
        c->wishes->cells->search->configs[c->pair.challenger].start == BE_START_OWN) {
        const uint64_t reach =
            be_cell_reach(c->wishes->cells, (be_cell){.number = c->pair.baseline});
        size_t large = sizes->count - 1;
        while (large > 1 && sizes->values[large] > reach / 10)
            large--;
        wish_for_race(c, sizes->values[0], false, first_point_gain);
        wish_for_race(c, sizes->values[large], false, first_point_gain);
        return;
    }
    size_t next = 0;
    while (last && next < sizes->count && sizes->values[next] <= last->size)
        next++;
    if (last && last->side != BE_FASTER && next < sizes->count)
        wish_for_race(c, sizes->values[next], false, 0.5 / fmax(1, 4 * last->log_ratio));
}

/* The summary gives each family's earliest crossing, so that one is worth the most. */
static double weight_of(const be_search *search, const be_judgements *all,
                        const be_judgement *judged) {
    const be_candidate *config = &search->configs[judged->pair.challenger];
    bool minor = config->minor || judged->pair.best_cpu;
    for (const be_judgement *other = all->at; other < all->at + all->count; other++)
        minor |= !other->pair.best_cpu &&
                 search->configs[other->pair.challenger].family == config->family &&
                 be_judged_better(other, judged);
    const be_crossing *crossing = &judged->crossing;
    const bool open = crossing->verdict == BE_UNCLEAR && !be_is_range(crossing);
    const bool narrow =
        crossing->high && (double)crossing->high < narrow_enough * (double)crossing->low;
    return (minor ? minor_weight : 1) * (open ? open_weight : narrow ? narrow_weight : 1);
}

void be_wish_for_crossings(be_wishes *wishes) {
    const be_search *search = wishes->cells->search;
    for (comparison c = {.wishes = wishes}; c.in_case < search->case_count; c.in_case++) {
        be_judgements all;
        all.count = BE_MIN(search->pair_count, BE_COUNT(all.at));
        for (size_t i = 0; i < all.count; i++) {
            c.pair = search->pairs[i];
            compare(&c, 0, UINT64_MAX);
            all.at[i] = (be_judgement){.pair = c.pair, .crossing = c.crossing};
        }
        for (size_t i = 0; i < all.count; i++) {
            c.pair = search->pairs[i];
            c.weight = weight_of(search, &all, &all.at[i]) * (c.in_case ? later_case_weight : 1);
            compare(&c, 0, UINT64_MAX);
            narrow(&c);
            extend(&c);
        }
    }
}
