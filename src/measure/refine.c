#include "measure/refine.h"

enum { MOST_STEPS = 24 };

typedef struct refinement {
    be_bench *bench;
    be_sweep *sweep;
    const double *least_ns;
    double race_ns; /* the budget of one race */
    double kept_ns; /* held back for confirming */
} refinement;

/* Two entries, one of them slow, cost about four times their share of what the whole field did at
 * the grid's next size up. */
static double cost_at(const refinement *work, uint64_t size) {
    const be_list *sizes = &work->sweep->sizes;
    size_t at = 0;
    while (at + 1 < sizes->count && sizes->values[at] < size)
        at++;
    return work->least_ns[at] * BE_MIN(0.5, 4 / (double)work->sweep->field.count);
}

static int races_at(const be_duels *duels, uint64_t size, bool disturbed) {
    int races = 0;
    for (size_t i = 0; i < duels->count; i++)
        races += duels->at[i].size == size && duels->at[i].disturbed == disturbed;
    return races;
}

/* A workload may round a size to one that has been raced. A disturbed race is worth repeating. */
static bool is_new(const refinement *work, const be_duels *duels, uint64_t size) {
    be_task task;
    be_error ignored;
    return be_task_plan(&task, work->bench->rig, work->sweep->problem, size, &ignored) == BE_OK &&
           races_at(duels, task.job.size, false) == 0;
}

/* A confirmation is worth an overrun, but repeating a disturbed one is not. */
static bool can_confirm(const refinement *work, const be_duels *duels, uint64_t size) {
    const double left_ns = be_bench_left_ns(work->bench), cost_ns = cost_at(work, size);
    if (races_at(duels, size, true) > 0)
        return left_ns > cost_ns;
    return work->sweep->every_size || left_ns + work->kept_ns > cost_ns;
}

/* The challenger, and whoever was its baseline at the nearest sizes on either side. */
static be_field duellists(const be_field *whole, const be_duels *duels, be_pair pair,
                          uint64_t size) {
    size_t above = 0;
    while (above + 1 < duels->count && duels->at[above].size < size)
        above++;
    const size_t below = above > 0 && duels->at[above].size > size ? above - 1 : above;
    be_field field = {0};
    for (const be_entry *entry = whole->at; entry < whole->at + whole->count; entry++)
        if (entry->entrant == pair.challenger ||
            entry->entrant == duels->at[below].baseline->entrant ||
            entry->entrant == duels->at[above].baseline->entrant)
            field.at[field.count++] = *entry;
    return field;
}

/* Runs the one race that the pair needs next, if there is time. Sets *raced if it did. */
static be_status step(const refinement *work, be_pair pair, bool *raced, be_error *error) {
    be_duels duels;
    be_pair_duels(be_journal_study(work->bench->journal), pair, &duels);
    const be_crossing crossing = be_crossing_find(&duels);
    const double left_ns = be_bench_left_ns(work->bench);
    be_race race = {.problem = work->sweep->problem, .budget_ns = work->race_ns, .serves = pair};
    if (crossing.refine && left_ns > work->kept_ns + 3 * cost_at(work, crossing.refine) &&
        is_new(work, &duels, crossing.refine)) {
        race.stage = BE_STAGE_REFINE;
        race.size = crossing.refine;
    } else if (crossing.confirm && can_confirm(work, &duels, crossing.confirm)) {
        race.stage = BE_STAGE_CONFIRM;
        race.size = crossing.confirm;
    } else {
        return BE_OK;
    }
    be_field field = duellists(&work->sweep->field, &duels, pair, race.size);
    BE_TRY(be_race_try(work->bench, &race, &field, error));
    for (size_t i = 0; i < field.count; i++)
        work->sweep->field.at[field.at[i].entrant].out |= field.at[i].out;
    *raced = true;
    return BE_OK;
}

be_status be_refine(be_bench *bench, be_sweep *sweep, const double *least_ns, be_error *error) {
    be_pair pairs[2 * BE_MAX_ENTRANTS];
    const size_t count = be_pairs_list(be_journal_study(bench->journal), pairs);
    const double left_ns = be_bench_left_ns(bench);
    const refinement work = {.bench = bench,
                             .sweep = sweep,
                             .least_ns = least_ns,
                             .race_ns = left_ns / (double)(8 * count + 1),
                             .kept_ns = left_ns / 3};
    /* A step for each pair in turn, so that all share a short budget. */
    bool raced = true;
    for (int steps = 0; raced && steps < MOST_STEPS; steps++) {
        raced = false;
        for (size_t i = 0; i < count; i++)
            if (!sweep->field.at[pairs[i].challenger].out)
                BE_TRY(step(&work, pairs[i], &raced, error));
    }
    return BE_OK;
}
