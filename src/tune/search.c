/* Every candidate gets one sample at every size, which is enough to predict a loser. Only those
 * near the best get more. What time is left goes to the sizes where the choice changes. */
#include "tune/search.h"

#include "analysis/decide.h"
#include "kernels/workloads.h"
#include "tune/candidates.h"

#include <stdlib.h>

static const double grid_share = 0.7;

/* By then every thread is asleep, and longer gaps would not fit into the overheads' time. */
static const double longest_overheads_gap_ns = 2e6;

typedef struct search {
    be_bench *bench;
    const be_problem *problem;
    be_field field;
    be_list sizes;
    double least_ns[BE_MAX_LIST]; /* the least that each size's race could cost */
    be_tuning tuning;
} search;

static be_status race_at(search *s, uint64_t size, double budget_ns, double *least_ns,
                         be_error *error) {
    be_race race = {
        .problem = s->problem, .size = size, .budget_ns = budget_ns, .drop_losers = true};
    const be_status status = be_tuning_race(&s->tuning, s->bench, &race, &s->field, error);
    *least_ns = race.least_ns;
    return status;
}

static be_status run_grid(search *s, bool every_size, be_error *error) {
    const double budget_ns = be_bench_left_ns(s->bench);
    for (size_t at = 0; at < s->sizes.count && !s->field.at[0].out; at++) {
        const double left_ns = be_bench_left_ns(s->bench);
        be_error cause = {"no time is left; raise --budget"};
        be_status status = BE_UNAVAILABLE;
        if (every_size || 1.3 * be_next_cost_ns(&s->sizes, at, s->least_ns) <= left_ns)
            status =
                race_at(s, s->sizes.values[at],
                        (left_ns - (1 - grid_share) * budget_ns) * be_share_of_rest(&s->sizes, at),
                        &s->least_ns[at], &cause);
        if (status == BE_UNAVAILABLE) {
            s->sizes.count = at;
            return be_journal_note(s->bench->journal, status,
                                   be_textf("%s %s and more",
                                            be_format_count((double)s->sizes.values[at]).text,
                                            s->tuning.items)
                                       .text,
                                   cause.message, error);
        }
        if (status != BE_OK)
            return BE_FAIL(error, status, "%s", cause.message);
    }
    return BE_OK;
}

/* Takes out the candidates that never ran, and decides among the rest. */
static void settle(const be_tuning *measured, be_tuning *settled) {
    *settled = *measured;
    settled->count = 0;
    for (size_t i = 0; i < measured->count; i++)
        if (measured->candidates[i].count)
            settled->candidates[settled->count++] = measured->candidates[i];
    be_decide(settled);
}

static be_status refine(search *s, be_tuning *settled, be_error *error) {
    for (int pass = 0; pass < 2; pass++) {
        settle(&s->tuning, settled);
        for (size_t range = 1; range < settled->range_count; range++) {
            const uint64_t size = settled->froms[range];
            size_t above = 0;
            while (above + 1 < s->sizes.count && s->sizes.values[above] < size)
                above++;
            const double left_ns = be_bench_left_ns(s->bench);
            double least_ns;
            if (1.5 * s->least_ns[above] + 20e6 < left_ns)
                BE_TRY(race_at(s, size,
                               left_ns /
                                   (double)((size_t)(2 - pass) * settled->range_count - range + 1),
                               &least_ns, error));
        }
    }
    return BE_OK;
}

/* Gaps alone can use up the budget, since a candidate is called about a dozen times at each size.
 * The whole range is then covered more thinly. */
static be_status fit_gaps(search *s, be_error *error) {
    double size_ns = 0;
    for (size_t i = 0; i < s->field.count; i++)
        size_ns += s->field.at[i].out ? 0 : 14 * s->bench->pattern.gap_ns;
    const double affordable = grid_share * be_bench_left_ns(s->bench) / BE_MAX(1, size_ns);
    const size_t least = BE_MIN(4, s->sizes.count);
    if (size_ns > 0 && affordable < (double)least)
        return BE_FAIL(error, BE_FAILED, "a --gap of %s needs a --budget of at least %.0fs",
                       be_format_ns(s->bench->pattern.gap_ns).text,
                       (double)least * size_ns / grid_share / 1e9 + 1);
    if (size_ns > 0 && affordable < (double)s->sizes.count)
        s->sizes = be_thin_out(&s->sizes, (size_t)affordable);
    return BE_OK;
}

static be_status run(search *s, be_tuning *settled, bool brief, be_error *error) {
    BE_TRY(be_field_admit(s->bench, s->problem, &s->field, error));
    be_tuning_start(&s->tuning, s->bench, s->problem, &s->field);
    if (!brief)
        BE_TRY(fit_gaps(s, error));
    BE_TRY(run_grid(s, brief, error));
    if (s->tuning.candidates[0].count == 0)
        return BE_FAIL(error, BE_FAILED, "no size could be measured");
    if (!brief)
        BE_TRY(refine(s, settled, error));
    /* What gave a wrong answer at one size is not to be trusted at another. */
    if (be_study_failure(be_journal_study(s->bench->journal)))
        return BE_FAIL(error, BE_FAILED, "something failed, so the profile keeps what it had");
    if (3 * s->bench->disturbed_races > s->bench->races && !s->bench->allow_noise)
        return BE_FAIL(error, BE_FAILED,
                       "a CPU quota, the hypervisor or another program disturbed %d of %d races, "
                       "so nothing is saved; --allow-noise saves it anyway",
                       s->bench->disturbed_races, s->bench->races);
    settle(&s->tuning, settled);
    return be_bench_facts(s->bench, json_pack("{so}", "tuning", be_tuning_to_json(settled)), error);
}

static be_status tune(be_bench *bench, const be_problem *problem, const be_field *field,
                      const be_list *sizes, bool brief, be_error *error) {
    search *s = calloc(1, sizeof *s);
    be_tuning *settled = malloc(sizeof *settled);
    be_status status = BE_NO_MEMORY(error);
    if (s && settled) {
        s->bench = bench, s->problem = problem, s->field = *field, s->sizes = *sizes;
        status = run(s, settled, brief, error);
    }
    free(s);
    free(settled);
    return status;
}

be_status be_tune_workload(be_bench *bench, const be_problem *problem, const be_choices *choices,
                           const be_list *sizes, be_error *error) {
    be_field field;
    BE_TRY(be_candidates_plan(&bench->rig->machine, problem, choices, &field, error));
    be_list grid = *sizes;
    const uint64_t largest = be_problem_largest(problem);
    /* Below a hundred items a call's time is a straight line. */
    if (!grid.count) {
        be_list_add_range(&grid, 1, BE_MIN(100, largest), BE_STEPS_DECADES);
        be_list_add_range(&grid, BE_MIN(100, largest), largest, BE_STEPS_SIZES);
    }
    return tune(bench, problem, &field, &grid, false, error);
}

be_status be_tune_overheads(be_bench *bench, be_error *error) {
    if (bench->pattern.gap_ns > longest_overheads_gap_ns)
        bench->pattern.gap_ns = longest_overheads_gap_ns;
    const be_problem problem = be_problem_of(&be_workload_reduce, bench->seed, bench->isa);
    const be_choices choices = {
        .executor_count = 3,
        .executors = {&be_executor_pool, &be_executor_spawn, &be_executor_gpu},
        .streams = {1, {1}},
        .memory_chosen = true};
    be_field field;
    BE_TRY(be_field_plan(&bench->rig->machine, &choices, false, &field, error));
    return tune(bench, &problem, &field, &(be_list){2, {1, bench->quick ? 20000000 : 50000000}},
                true, error);
}
