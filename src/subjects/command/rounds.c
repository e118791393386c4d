#include "subjects/command/rounds.h"

#include "base/clock.h"
#include "subjects/command/same_output.h"

/* Where laggards are stopped, a run of the search is once it is both this long and this far behind.
 */
static const double least_patience_ns = 5e9, laggard_factor = 100;

/* A forecast rests on so many runs in random order, or on one of each combination. */
enum { RUNS_BEFORE_FORECAST = 8 };

static bool can_run(void *subject, int number, uint64_t size) {
    const be_runner *runner = subject;
    return (!runner->chosen || runner->chosen[number]) && be_may_run(runner, number, size);
}

/* The later questions are about the best few, so their visits are priced by the better half. */
static void foresee(void *subject, double required_ns) {
    const be_runner *runner = subject;
    const be_study first = be_study_group(be_runner_study(runner), BE_SEARCH_GROUP);
    double figures[BE_MOST_COMBINATIONS], total_ns = 0, count = 0;
    if (first.count < BE_MIN(RUNS_BEFORE_FORECAST, runner->search.count) && runner->round == 0) {
        if (be_since_ns(runner->bench->deadline_ns) > 0)
            be_bench_foresee(runner->bench, INFINITY);
        return;
    }
    for (size_t i = 0; i < first.count; i++)
        figures[i] = first.measurements[i].time.median;
    const double middle = first.count ? be_middle(figures, first.count) : 0;
    BE_EACH_MEASUREMENT(m, &first) {
        total_ns += m->time.median <= middle ? m->effort.own_ns : 0;
        count += m->time.median <= middle;
    }
    be_bench_foresee(runner->bench, required_ns + runner->later_visits * total_ns / fmax(1, count));
}

static double patience_ns(const be_runner *runner, const be_task *task, size_t number) {
    if (task->race == BE_SEARCH_RACE && runner->program->stops_laggards && runner->quickest_ns > 0)
        return fmax(least_patience_ns, laggard_factor * runner->quickest_ns);
    return number ? runner->patience_ns : 0;
}

static be_status carry_out(void *subject, const be_task *task, be_error *error) {
    be_runner *runner = subject;
    size_t order[BE_MOST_COMBINATIONS] = {0}, runs = 0;
    be_draw_order(runner, order);
    for (const size_t *number = order; number < order + runner->search.count; number++) {
        if (!task->cases[*number] || !can_run(runner, (int)*number, task->size))
            continue;
        BE_TRY(be_visit(runner, task, (int)*number, patience_ns(runner, task, *number), error));
        if (task->required && (++runs <= RUNS_BEFORE_FORECAST || runs % RUNS_BEFORE_FORECAST == 0))
            foresee(runner, be_search_required_ns(&runner->search, be_runner_study(runner)));
    }
    return runner->program->same_output ? be_hold_to_first_output(runner, task, error) : BE_OK;
}

static int64_t now_ns(void *subject) {
    return be_now_ns() - ((const be_runner *)subject)->unbudgeted_ns;
}

be_search be_runner_question(be_runner *runner, const char *group, int race) {
    static const be_candidate alike[BE_MOST_COMBINATIONS];
    return (be_search){.configs = alike,
                       .count = be_space_count(runner->program->space),
                       .sizes = {1, {be_program_size(runner->program)}},
                       .case_count = 1,
                       .best = true,
                       .group = group,
                       .first_race = race,
                       .subject = runner,
                       .can_run = can_run};
}

be_status be_runner_follow(be_runner *runner, be_search_run run, double budget_ns,
                           be_error *error) {
    run.search = &runner->search, run.study = be_runner_study(runner);
    run.now_ns = now_ns, run.deadline_ns = now_ns(runner) + (int64_t)budget_ns;
    run.first = true;
    const be_study own = be_study_group(run.study, runner->search.group);
    runner->round = be_next_process(&own);
    for (bool again = true; again && runner->round < BE_MAX_PROCESS / 2;
         runner->round += be_runs_a_visit(runner->program), run.first = false)
        BE_TRY(be_search_follow(&run, &again, error));
    return BE_OK;
}

be_status be_runner_search(be_runner *runner, double budget_ns, be_error *error) {
    return be_runner_follow(runner, (be_search_run){.carry_out = carry_out, .foresee = foresee},
                            budget_ns, error);
}
