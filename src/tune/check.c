#include "tune/check.h"

#include "base/clock.h"
#include "tune/candidates.h"
#include "tune/survey.h"

#include <math.h>
#include <stdlib.h>

/* One from each of equal stretches of the logarithmic axis, so that no part of it is left out. */
static be_list draw_sizes(be_bench *bench, const be_problem *problem, const be_tuning *tuning,
                          const be_list *within) {
    const int count = bench->quick ? 8 : 16;
    const be_list ends =
        within->count ? *within
                      : (be_list){2, {be_tuning_smallest(tuning), be_tuning_largest(tuning)}};
    const double low = log((double)ends.values[0]), high = log((double)ends.values[ends.count - 1]);
    be_random random = {.seed = ~bench->seed};
    be_list sizes = {0};
    for (int i = 0; i < count; i++) {
        be_task task;
        be_error ignored;
        const double size = exp(low + (high - low) * (i + be_random_unit(&random)) / count);
        if (be_task_plan(&task, bench->rig, problem, (uint64_t)round(size), &ignored) == BE_OK &&
            !be_candidate_measured(&tuning->candidates[0], task.job.size))
            be_list_add(&sizes, task.job.size);
    }
    return sizes;
}

static double time_at(const be_candidate *candidate, uint64_t size) {
    const be_cost *cost = candidate ? be_candidate_measured(candidate, size) : NULL;
    return cost ? cost->ns : NAN;
}

/* The plain candidate of an executor that uses the most threads or streams. */
static const be_candidate *widest(const be_tuning *fresh, const be_executor *executor) {
    const be_candidate *found = NULL;
    for (const be_candidate *next = fresh->candidates; next < fresh->candidates + fresh->count;
         next++) {
        const be_choice *choice = &next->choice;
        const bool plain =
            !choice->chunk && (choice->streams ? !found || choice->streams > found->choice.streams
                                               : choice->pin == BE_PIN_COMPACT);
        if (plain && strcmp(choice->executor, executor->name) == 0)
            found = next;
    }
    return found;
}

static json_t *row_at(const be_tuning *tuning, const be_tuning *fresh, uint64_t size) {
    const be_candidate *pick = be_tuning_pick(tuning, size), *best = fresh->candidates;
    for (const be_candidate *next = best; next < fresh->candidates + fresh->count; next++)
        if (time_at(next, size) < time_at(best, size))
            best = next;
    return json_pack("{sI ss ss so so so so so so}", "size", (json_int_t)size, "chosen",
                     pick->label.text, "best", best->label.text, "predicted_ns",
                     be_json_number(be_candidate_cost(pick, size).ns), "chosen_ns",
                     be_json_number(time_at(&fresh->candidates[pick - tuning->candidates], size)),
                     "best_ns", be_json_number(time_at(best, size)), "serial_ns",
                     be_json_number(time_at(fresh->candidates, size)), "threads_ns",
                     be_json_number(time_at(widest(fresh, &be_executor_pool), size)), "gpu_ns",
                     be_json_number(time_at(widest(fresh, &be_executor_gpu), size)));
}

static double time_a_pick(const be_tuning *tuning) {
    enum { PICKS = 1 << 20 };
    const int64_t start_ns = be_now_ns();
    for (uint64_t i = 0; i < PICKS; i++)
        (void)be_pick(tuning, be_mix(i) >> (36 + i % 28));
    return be_since_ns(start_ns) / PICKS;
}

static be_status measure(be_survey *survey, const be_tuning *tuning, const be_list *sizes,
                         be_error *error) {
    for (size_t i = 0; i < tuning->count; i++) {
        be_config config;
        BE_TRY(be_config_of_choice(&tuning->candidates[i].choice, &config, error));
        be_field_add(&survey->field, config);
    }
    BE_TRY(be_survey_start(survey, error));
    for (size_t i = 0; i < tuning->count; i++)
        survey->field.at[i].out |= tuning->candidates[i].resident;
    BE_TRY(be_survey_cover(survey, sizes, 1, false, error));
    return be_survey_revisit(survey, error);
}

be_status be_check_tuning(be_bench *bench, const be_problem *problem, const be_tuning *tuning,
                          const be_list *within, be_error *error) {
    const be_list sizes = draw_sizes(bench, problem, tuning, within);
    if (sizes.count == 0)
        return BE_FAIL(error, BE_FAILED,
                       "there is no new size to check; give --sizes a wider range");
    struct {
        be_survey survey;
        be_tuning result;
    } *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return BE_NO_MEMORY(error);
    fresh->survey.bench = bench, fresh->survey.problem = problem;
    be_status status = measure(&fresh->survey, tuning, &sizes, error);
    if (status == BE_OK) {
        be_survey_result(&fresh->survey, &fresh->result);
        json_t *rows = json_array();
        const be_candidate *serial = fresh->result.candidates;
        for (size_t i = 0; i < serial->count; i++)
            json_array_append_new(rows, row_at(tuning, &fresh->result, serial->sizes[i]));
        status = be_bench_facts(
            bench, json_pack("{so sf}", "check", rows, "pick_ns", time_a_pick(tuning)), error);
    }
    free(fresh);
    return status;
}
