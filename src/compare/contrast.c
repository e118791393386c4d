/* A figure's interval is over processes, so it says how far the next run may lie. What it misses is
 * estimated from the runs themselves: every size of a curve is a race of its own, so the ratio's
 * jumps from one size to the next are noise, whatever has really changed. */
#include "compare/contrast.h"

#include "records/audit.h"
#include "stats/faster.h"

#include <stdlib.h>

/* Only for figures that one process measured, as all in version 1 of the results: what drifts with
 * the process is in neither their intervals nor the jumps. Whatever goes through the scheduler or
 * the driver drifts more than plain code. */
static const double least_plain_drift = 0.05, least_drift = 0.1;

static const double least_break_even_drift = 0.02;

/* What the sizes of a serial curve drift together, beyond the reference operations. */
static const double least_common_drift = 0.03;

enum { LEAST_SIZES = 5 };

static const double normal_95 = 1.96;

static double log_ratio(const be_change *change) {
    return log(change->after->value.median / change->before->value.median);
}

/* The normal deviate that this many rows all stay within, 95% of the time. */
static double deviate_for(double rows) {
    double low = 0, high = 10;
    while (high - low > 1e-3)
        *(erfc((low + high) / 2 / M_SQRT2) * rows > 0.05 ? &low : &high) = (low + high) / 2;
    return high;
}

static bool is_calm(const be_change *change) {
    return !change->before->disturbed && !change->after->disturbed;
}

static bool follows(const be_contrast *all, size_t i) {
    return i > 0 && i < all->count &&
           be_same_curve(all->changes[i - 1].before, all->changes[i].before);
}

static double drift_of(const be_contrast *all, const be_change *change, double *jumps) {
    const be_executor *executor = change->before->executor;
    /* A change to a user's code need not be alike at all sizes, so its jumps are no noise. And its
     * break-even compares two times of one run, which drift together. */
    if (change->before->break_even && !executor->name)
        return least_break_even_drift;
    size_t count = 0;
    for (size_t i = 1; i < all->count; i++)
        if (all->changes[i].before->executor == executor && follows(all, i))
            jumps[count++] = fabs(log_ratio(&all->changes[i]) - log_ratio(&all->changes[i - 1]));
    const double seen = count ? BE_DEVIATIONS_A_MEDIAN * be_middle(jumps, count) / M_SQRT2 : 0;
    if (change->before->replicated && change->after->replicated)
        return seen;
    return hypot(seen, executor == be_executors[0] ? least_plain_drift : least_drift);
}

/* A time's interval reaches around the next size's ratio too, so one odd race cannot move a row. */
static be_interval time_ratio(const be_change *change, const be_change *next, double drift,
                              double deviate) {
    const be_interval a = change->before->value, b = change->after->value;
    const double up = hypot(log(b.high / b.median), log(a.median / a.low)) / normal_95,
                 down = hypot(log(b.median / b.low), log(a.high / a.median)) / normal_95;
    const double own = log_ratio(change), beside = log_ratio(next);
    return (be_interval){b.median / a.median, exp(fmin(own, beside) - deviate * hypot(down, drift)),
                         exp(fmax(own, beside) + deviate * hypot(up, drift))};
}

/* A break-even is an overhead over a difference of rates, so it drifts more than either. Its own
 * interval is a bracket and no standard error, and is taken whole. */
static be_interval size_ratio(const be_change *change, double drift, double deviate) {
    const be_interval a = change->before->value, b = change->after->value;
    const double margin = exp(deviate * 2 * drift);
    return (be_interval){b.median / a.median, b.low / a.high / margin,
                         a.low > 0 ? b.high / a.low * margin : INFINITY};
}

/* Each size is a race of its own, so their median is far firmer than any one of them. `i` is the
 * curve's last. No sizes if there are too few. */
static be_change whole_curve(const be_contrast *all, size_t i, double deviate, double *logs) {
    size_t first = i, count = 0;
    while (follows(all, first))
        first--;
    for (size_t at = first; at <= i; at++)
        if (is_calm(&all->changes[at]) && be_has_ratio(&all->changes[at]))
            logs[count++] = log_ratio(&all->changes[at]);
    if (count < LEAST_SIZES)
        return (be_change){0};
    const double median = be_middle(logs, count);
    be_change whole = all->changes[i];
    for (size_t at = first; at <= i; at++)
        if (fabs(log_ratio(&all->changes[at]) - median) < fabs(log_ratio(&whole) - median))
            whole = all->changes[at];
    for (size_t at = 0; at < count; at++)
        logs[at] = fabs(logs[at] - median);
    const double error =
                     1.25 * BE_DEVIATIONS_A_MEDIAN * be_middle(logs, count) / sqrt((double)count),
                 margin = deviate * hypot(hypot(error, least_common_drift),
                                          hypot(whole.before->spread, whole.after->spread));
    whole.ratio = (be_interval){exp(median), exp(median - margin), exp(median + margin)};
    whole.sizes = count, whole.judged = true;
    return whole;
}

/* A time has moved only if it has gone further than the machine did in what it depends on. */
static void conclude(be_change *change) {
    const be_figure *before = change->before, *after = change->after;
    const size_t kinds = before->break_even || before->sense != BE_TIME ? 0
                         : before->executor == be_executors[0]          ? BE_REFERENCE_HAND_OVER
                                                                        : BE_REFERENCES;
    const be_outcome outcome = be_outcome_of(change->ratio);
    change->moved = change->judged && outcome != BE_TIED;
    change->excuse = BE_REFERENCES;
    for (be_reference kind = 0; change->moved && kind < kinds; kind++) {
        const double ratio = (double)after->reference_ns[kind] / before->reference_ns[kind];
        const be_interval rest = {change->ratio.median / ratio, change->ratio.low / ratio,
                                  change->ratio.high / ratio};
        if (isnormal(ratio) && be_outcome_of_medians(ratio, 1) == outcome &&
            be_outcome_of(rest) != outcome)
            change->moved = false, change->excuse = kind, change->excuse_ratio = ratio;
    }
}

static void add_row(be_contrast *contrast, be_change change) {
    conclude(&change);
    contrast->changes[contrast->count++] = change;
    contrast->judged += change.judged;
    contrast->moved += change.moved;
}

/* Threads drift together by far more than the reference operations show. Without those, nothing
 * tells how far the machine has carried even a serial curve. */
static bool is_judged_whole(const be_change *change) {
    return change->before->executor == be_executors[0] && *change->before->reference_ns > 0 &&
           *change->after->reference_ns > 0;
}

static bool is_row(const be_contrast *all, size_t i) {
    return !follows(all, i) || !follows(all, i + 1);
}

static void judge(const be_contrast *all, size_t i, double deviate, double *jumps) {
    be_change *change = &all->changes[i];
    const double drift =
        fmax(drift_of(all, change, jumps), hypot(change->before->spread, change->after->spread));
    const be_change *next = follows(all, i)       ? change - 1
                            : follows(all, i + 1) ? change + 1
                                                  : change;
    change->ratio = change->before->break_even ? size_ratio(change, drift, deviate)
                                               : time_ratio(change, next, drift, deviate);
    change->judged = is_calm(change);
}

static void count_curves(be_contrast *contrast) {
    const be_figure *const end = contrast->before->figures + contrast->before->count;
    for (const be_figure *first = contrast->before->figures, *next = first; first < end;
         first = next) {
        bool shared = false;
        for (; next < end && be_same_curve(first, next); next++)
            shared = shared || be_digest_find(contrast->after, next);
        const bool needed = !first->break_even && !first->optional;
        contrast->curves += needed;
        contrast->lost_curves += needed && !shared;
    }
}

be_status be_contrast_of(const be_digest *before, const be_digest *after, size_t peers,
                         be_contrast *contrast, be_error *error) {
    be_contrast all = {.changes = calloc(before->count + 1, sizeof(be_change))};
    *contrast = (be_contrast){
        .before = before, .after = after, .changes = calloc(before->count + 1, sizeof(be_change))};
    double *jumps = calloc(before->count + 1, sizeof *jumps);
    const bool room = all.changes && contrast->changes && jumps;
    for (const be_figure *figure = before->figures;
         room && figure < before->figures + before->count; figure++) {
        const be_figure *later = be_digest_find(after, figure);
        if (later && !later->few_runs && !figure->few_runs)
            all.changes[all.count++] = (be_change){.before = figure, .after = later};
    }
    size_t rows = 0;
    for (size_t i = 0; i < all.count; i++)
        rows += is_row(&all, i);
    const double deviate = deviate_for((double)(rows * peers));
    for (size_t i = 0; i < all.count; i++) {
        if (!is_row(&all, i))
            continue;
        judge(&all, i, deviate, jumps);
        add_row(contrast, all.changes[i]);
        const be_change whole = follows(&all, i) && is_judged_whole(&all.changes[i])
                                    ? whole_curve(&all, i, deviate, jumps)
                                    : (be_change){0};
        if (whole.sizes)
            add_row(contrast, whole);
    }
    count_curves(contrast);
    free(all.changes);
    free(jumps);
    return room ? BE_OK : BE_NO_MEMORY(error);
}

json_t *be_cost_changes(const be_contrast *contrast) {
    const json_t *before = contrast->before->audit, *after = contrast->after->audit;
    json_t *changes = json_array();
    for (be_activity kind = 0; before && after && kind < BE_COST_KINDS; kind++)
        if (be_has_notable(before, kind) || be_has_notable(after, kind))
            json_array_append_new(changes,
                                  json_pack("{ss so so}", "kind", be_activity_names[kind],
                                            "before_ns", be_json_number(be_kind_ns(before, kind)),
                                            "after_ns", be_json_number(be_kind_ns(after, kind))));
    return changes;
}
