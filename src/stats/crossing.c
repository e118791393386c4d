/* Each size is a win, a loss or a tie, by the 95% interval of its paired ratio. The crossing lies
 * between the last loss and the first win after it: to be outside, one of the two would have to be
 * on the wrong side, which its interval allows 2.5% of the time. No shape of curve is assumed.
 *
 * Among dozens of sizes a few will be wrong by chance. So a verdict needs two clear results on each
 * side, and both ends of the interval must hold up on fresh samples. */
#include "stats/crossing.h"

#include <math.h>

const char *const be_verdict_names[4] = {[BE_UNCLEAR] = "unclear",
                                         [BE_CROSSES] = "crosses",
                                         [BE_ALWAYS] = "always",
                                         [BE_NEVER] = "never"};

static const double neighbourhood = 3; /* a contrary result this near is part of the crossing */

/* Ties that are looser say only that the samples are few, and fewer sizes only mark a crossing. */
static const double loosest_range = 1.25, shortest_range = 1.5;

enum { NONE = -1 };

/* Wins with no loss between them. */
typedef struct streak {
    int first, last, clear;
} streak;

/* The nearest point on a side, from `from` on in the direction of step, raced `duels` times. */
static int seek(const be_points *points, int from, int step, be_outcome side, int duels) {
    for (int i = from; i >= 0 && i < points->count; i += step)
        if (points->at[i].side == side && points->at[i].duels >= duels)
            return i;
    return NONE;
}

/* How many sizes, or how many clear duels, are on a side in [0, end). */
static int count_side(const be_points *points, int end, be_outcome side, bool duels) {
    int total = 0;
    for (int i = 0; i < end; i++)
        if (points->at[i].side == side)
            total += duels ? points->at[i].clear : 1;
    return total;
}

static uint64_t size_at(const be_points *points, int index) {
    return index == NONE ? 0 : points->at[index].size;
}

static void want_confirmed(const be_points *points, int index, be_crossing *crossing) {
    if (index != NONE && points->at[index].duels == 1 &&
        crossing->confirm_count < BE_COUNT(crossing->confirm))
        crossing->confirm[crossing->confirm_count++] = points->at[index].size;
}

/* The last streak that chance does not explain. Lone wins after it deserve a second look. */
static streak last_streak(const be_points *points, be_crossing *crossing) {
    for (int last = points->count - 1; (last = seek(points, last, -1, BE_FASTER, 1)) != NONE;) {
        const int before = seek(points, last, -1, BE_SLOWER, 1);
        const streak wins = {.first = seek(points, before + 1, 1, BE_FASTER, 1),
                             .last = last,
                             .clear = count_side(points, last + 1, BE_FASTER, true) -
                                      count_side(points, before + 1, BE_FASTER, true)};
        if (wins.clear >= 2)
            return wins;
        want_confirmed(points, last, crossing);
        last = before;
    }
    return (streak){.first = NONE};
}

static void judge_without_wins(const be_points *points, be_crossing *crossing) {
    const int last = points->count - 1, loss = seek(points, last, -1, BE_SLOWER, 1);
    if (loss == NONE || 2 * count_side(points, points->count, BE_SLOWER, false) < points->count)
        return;
    const bool enough = count_side(points, points->count, BE_SLOWER, true) >= 2;
    const int win = seek(points, 0, 1, BE_FASTER, 1);
    if (win != NONE) {
        crossing->low = size_at(points, seek(points, win, -1, BE_SLOWER, 1));
        crossing->high = size_at(points, win);
        return;
    }
    if (enough && loss == last) {
        crossing->verdict = BE_NEVER;
        return;
    }
    crossing->low = enough ? size_at(points, loss) : 0;
    want_confirmed(points, last, crossing);
}

/* Ties after the last win carry it on, as long as their medians are still ahead. */
static void find_end(const be_points *points, streak wins, be_crossing *crossing) {
    for (int i = wins.last + 1; i < points->count && !crossing->until; i++) {
        if (points->at[i].log_ratio >= 0) {
            crossing->until = points->at[wins.last].size;
            want_confirmed(points, i, crossing);
        }
    }
}

static void judge_without_losses(const be_points *points, streak wins, be_crossing *crossing) {
    const int end = crossing->until ? wins.last + 1 : points->count;
    bool ahead = 2 * count_side(points, end, BE_FASTER, false) >= end;
    for (int i = 0; i < end; i++) {
        if (points->at[i].log_ratio >= 0) {
            ahead = false;
            want_confirmed(points, i, crossing);
        }
    }
    if (!ahead) {
        crossing->high = size_at(points, wins.first);
    } else if (crossing->until) {
        crossing->verdict = BE_CROSSES;
        crossing->size = points->at[0].size;
        crossing->high = size_at(points, wins.first);
    } else {
        crossing->verdict = BE_ALWAYS;
    }
}

/* Where wins and losses alternate near the crossing, the interval takes in all of them. They count
 * by the least margin here, or noise would hide them and so narrow the interval. Moves one end
 * outwards, no further than `limit`: a loss to smaller sizes, or a win to larger ones. */
static int widen(const be_points *points, int end, int limit) {
    const be_outcome side = points->at[end].side;
    const int step = side == BE_FASTER ? 1 : -1;
    bool contradicted = false;
    for (int i = end + step; i != limit + step; i += step) {
        const be_point *next = &points->at[i];
        const double apart = pow((double)next->size / (double)points->at[end].size, step);
        contradicted |= apart <= neighbourhood && (side == BE_FASTER ? next->lost : next->won);
        if (contradicted && next->side == side) {
            end = i;
            contradicted = false;
        }
    }
    return end;
}

static void judge_crossing(const be_points *points, int loss, streak wins, be_crossing *crossing) {
    /* Wins below a loss do not keep on winning. They count only where that loss may be chance. */
    const int outer = points->at[loss].searched ? loss : widen(points, loss, 0),
              win = widen(points, wins.first, wins.last);
    want_confirmed(points, loss, crossing);
    want_confirmed(points, outer, crossing);
    want_confirmed(points, win, crossing);

    const int low = seek(points, outer, -1, BE_SLOWER, 2),
              high = seek(points, win, 1, BE_FASTER, 2);
    if (low == NONE || high == NONE || count_side(points, win, BE_SLOWER, true) < 2) {
        crossing->low = size_at(points, outer);
        crossing->high = size_at(points, win);
        return;
    }
    crossing->verdict = BE_CROSSES;
    crossing->size = be_points_cross(points, win);
    crossing->low = size_at(points, low);
    crossing->high = size_at(points, high);
}

/* The sizes inside a crossing's interval, or else the widest run of ties. */
static be_close find_close(const be_points *points, const be_crossing *crossing) {
    be_close close = {0};
    const bool inside = crossing->low && crossing->high;
    for (int first = 0, end; first < points->count; first = end + 1) {
        double widest = 1;
        for (end = first; end < points->count && (inside ? points->at[end].size > crossing->low &&
                                                               points->at[end].size < crossing->high
                                                         : points->at[end].side == BE_TIED);
             end++)
            widest = fmax(widest, points->at[end].widest);
        const uint64_t from = points->at[first].size, to = points->at[BE_MAX(first, end - 1)].size;
        if (end > first &&
            (!close.from || (double)to / (double)from >= (double)close.to / (double)close.from))
            close =
                (be_close){from, to, widest, end < points->count ? points->at[end].side : BE_TIED};
    }
    return close;
}

static be_crossing find_among(const be_points *points) {
    be_crossing crossing = {.verdict = BE_UNCLEAR};
    const streak wins = last_streak(points, &crossing);
    if (wins.first == NONE) {
        judge_without_wins(points, &crossing);
    } else {
        find_end(points, wins, &crossing);
        const int loss = seek(points, wins.first, -1, BE_SLOWER, 1);
        if (loss == NONE)
            judge_without_losses(points, wins, &crossing);
        else
            judge_crossing(points, loss, wins, &crossing);
    }
    if (crossing.verdict == BE_CROSSES || crossing.verdict == BE_UNCLEAR)
        crossing.close = find_close(points, &crossing);
    return crossing;
}

/* A few disturbed duels are left out. Many leave nothing to build on. And a claim for every size
 * needs a calm duel at the end where it is most likely to fail. */
be_crossing be_crossing_find(const be_duels *duels) {
    if (duels->count == 0)
        return (be_crossing){.verdict = BE_UNCLEAR};
    be_points points;
    be_points_of(duels, &points);
    be_crossing found = find_among(&points);
    const be_duel *const end = duels->at + duels->count, *largest = NULL, *smallest = NULL;
    size_t calm = 0;
    for (const be_duel *duel = duels->at; duel < end; duel++)
        calm += !duel->disturbed;
    found.withheld = 2 * calm < duels->count;
    for (const be_duel *duel = duels->at; duel < end; duel++) {
        if (duel->disturbed && !found.withheld)
            continue;
        smallest = smallest ? smallest : duel;
        largest = largest && largest->size == duel->size ? largest : duel;
    }
    if (!largest)
        return found;
    found.smallest = smallest->size, found.largest = *largest;
    found.disturbed_above = largest->size < end[-1].size;
    const bool no_never = found.verdict == BE_NEVER && found.disturbed_above,
               no_always = found.verdict == BE_ALWAYS && smallest->size > duels->at->size;
    if (found.withheld || no_never || no_always) {
        found.verdict = BE_UNCLEAR;
        found.low = no_never ? largest->size : 0;
        found.high = no_always ? smallest->size : 0;
        found.size = found.until = 0;
        found.close = (be_close){0};
    }
    return found;
}

bool be_is_range(const be_crossing *crossing) {
    const be_close *close = &crossing->close;
    if (!close->from || close->within > loosest_range || crossing->until)
        return false;
    if (crossing->verdict == BE_CROSSES)
        return (double)close->to >= shortest_range * (double)close->from;
    return !crossing->high || (close->above == BE_FASTER && close->to > close->from);
}
