#include "search/run.h"

#include <stdlib.h>

/* The rest of the time is for narrowing the answers. */
static const double first_pass_share = 0.4;

static double left_ns(const be_search_run *run) {
    /* One more process will find that the time is up. */
    return (double)(run->deadline_ns - run->now_ns(run->search->subject)) - run->process_ns;
}

static void foresee(const be_search_run *run) {
    const double ns = run->foresee ? be_search_required_ns(run->search, run->study) : 0;
    if (run->foresee && ns > 0)
        run->foresee(run->search->subject, ns);
}

static be_status run_first_pass(const be_search_run *run, be_tasks *tasks, be_error *error) {
    const double kept_ns = (1 - first_pass_share) * (left_ns(run) - run->search->start_ns);
    for (uint64_t last = UINT64_MAX;; last = tasks->at->size) {
        foresee(run);
        const be_time_left time = {.first_pass_ns = left_ns(run) - kept_ns, .in_first_pass = true};
        BE_TRY(be_search_next(run->search, run->study, time, tasks, error));
        if (!tasks->count || tasks->at->size == last)
            return BE_OK;
        BE_TRY(run->carry_out(run->search->subject, tasks->at, error));
    }
}

/* Earlier tasks may take longer than was thought, so each is checked against the clock. */
static be_status run_later_pass(const be_search_run *run, be_tasks *tasks, bool *again,
                                be_error *error) {
    foresee(run);
    be_study_level(run->study);
    const be_time_left time = {.left_ns = left_ns(run), .process_ns = run->process_ns};
    BE_TRY(be_search_next(run->search, run->study, time, tasks, error));
    for (const be_task *task = tasks->at; task < tasks->at + tasks->count; task++) {
        if (!task->required && task->cost_ns > left_ns(run))
            continue;
        BE_TRY(run->carry_out(run->search->subject, task, error));
        *again = true;
    }
    return BE_OK;
}

be_status be_search_follow(const be_search_run *run, bool *again, be_error *error) {
    be_tasks *tasks = malloc(sizeof *tasks);
    if (!tasks)
        return BE_NO_MEMORY(error);
    *again = run->first;
    const be_status status =
        run->first ? run_first_pass(run, tasks, error) : run_later_pass(run, tasks, again, error);
    free(tasks);
    return status;
}
