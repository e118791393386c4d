#include "stats/duels.h"

static const double most_margin = 1.15;

be_duel be_duel_of(const be_measurement *baseline, const be_measurement *challenger) {
    be_samples ratios;
    be_samples_divide(&challenger->samples, &baseline->samples, true, &ratios);
    const double unpaired = challenger->time.median / baseline->time.median;
    be_interval ratio = ratios.count ? be_over_processes(&ratios)
                                     : (be_interval){unpaired, unpaired / be_allowance(0),
                                                     unpaired * be_allowance(0)};
    /* Outside a search, a race that was cut short after a few rounds has no interval yet. */
    if (!ratios.searched && ratios.count < BE_MIN_SAMPLES)
        ratio = (be_interval){ratio.median, fmin(ratio.median, 1), fmax(ratio.median, 1)};
    return (be_duel){.size = challenger->size,
                     .ratio = ratio,
                     .baseline = baseline,
                     .challenger = challenger,
                     .disturbed = be_is_disturbed(&challenger->samples),
                     .processes = be_process_count(&ratios)};
}

be_duel be_duel_in(const be_study *study, const be_measurement *baseline,
                   const be_measurement *challenger) {
    be_duel duel = be_duel_of(baseline, challenger);
    duel.disturbed = be_is_withheld(study, challenger);
    return duel;
}

double be_call_ratio(const be_duel *duel) {
    be_samples ratios;
    be_samples_divide(&duel->challenger->samples, &duel->baseline->samples, false, &ratios);
    return ratios.count ? be_over_processes(&ratios).median : duel->ratio.median;
}

double be_calls_to_repay(const be_duel *duel, double one_off_ns) {
    const double lead_ns = duel->baseline->time.median - duel->challenger->time.median;
    if (duel->disturbed || be_outcome_of(duel->ratio) <= 0 || lead_ns <= 0)
        return 0;
    return fmax(1, ceil(one_off_ns / lead_ns));
}

void be_duels_add(be_duels *duels, be_duel duel) {
    if (duels->count == BE_MAX_DUELS)
        return;
    size_t at = duels->count++;
    for (; at > 0 && duels->at[at - 1].size > duel.size; at--)
        duels->at[at] = duels->at[at - 1];
    duels->at[at] = duel;
}

void be_duels_keep(be_duels *duels, uint64_t from, uint64_t to) {
    size_t kept = 0;
    for (size_t i = 0; i < duels->count; i++)
        if (duels->at[i].size >= from && duels->at[i].size <= to)
            duels->at[kept++] = duels->at[i];
    duels->count = kept;
}

static bool is_searched(const be_duel *duel) {
    return duel->challenger && duel->challenger->samples.searched;
}

/* Outside a search, two races at one size can differ by more than their intervals, and nothing
 * finds out which is right. A lead then has to be larger than the widest such gap. */
static double margin_for(const be_duels *duels) {
    double margin = BE_FASTER_MARGIN;
    for (size_t i = 1; i < duels->count; i++) {
        const be_duel *a = &duels->at[i - 1], *b = &duels->at[i];
        if (a->size == b->size && !is_searched(a))
            margin = fmax(margin, fmax(a->ratio.low / b->ratio.high, b->ratio.low / a->ratio.high));
    }
    return fmin(margin, most_margin);
}

/* A size takes a side if one duel is clearly on it, and no duel's median is on the other. */
static be_point combine(const be_duel *duels, int count, double margin) {
    be_point point = {.size = duels->size, .duels = count, .searched = is_searched(duels)};
    int ahead = 0;
    double narrowest = INFINITY, weights = 0;
    for (const be_duel *duel = duels; duel < duels + count; duel++) {
        const be_interval ratio = duel->ratio;
        const double weight = point.searched ? duel->processes + 1 : 1;
        point.log_ratio += weight * log(ratio.median), weights += weight;
        point.clear += be_outcome_by(ratio, margin) != BE_TIED;
        ahead += ratio.median < 1;
        /* A median over several processes is firm enough to widen an interval by itself. */
        const be_outcome side =
            be_outcome_of(duel->processes >= BE_LEAST_PROCESSES ? be_exactly(ratio.median) : ratio);
        point.won |= side == BE_FASTER;
        point.lost |= side == BE_SLOWER;
        narrowest = fmin(narrowest, fmax(ratio.high, 1 / ratio.low));
    }
    point.log_ratio /= weights;
    point.widest = fmax(exp(fabs(point.log_ratio)), narrowest);
    if (point.clear && (ahead == count || ahead == 0))
        point.side = ahead ? BE_FASTER : BE_SLOWER;
    return point;
}

void be_points_of(const be_duels *duels, be_points *points) {
    be_duels calm;
    calm.count = 0;
    for (size_t i = 0; i < duels->count; i++)
        if (!duels->at[i].disturbed)
            calm.at[calm.count++] = duels->at[i];
    const double margin = margin_for(&calm);
    points->count = 0;
    for (size_t i = 0, next = 0; i < calm.count; i = next) {
        while (next < calm.count && calm.at[next].size == calm.at[i].size)
            next++;
        points->at[points->count++] = combine(calm.at + i, (int)(next - i), margin);
    }
}

uint64_t be_points_cross(const be_points *points, int ahead) {
    const be_point *after = &points->at[ahead];
    while (after > points->at && after[-1].log_ratio < 0)
        after--;
    if (after == points->at)
        return after->size;
    const be_point *before = after - 1;
    const double share = before->log_ratio / (before->log_ratio - after->log_ratio);
    const double size =
        (double)before->size * pow((double)after->size / (double)before->size, share);
    return BE_MIN(after->size, (uint64_t)size + 1);
}
