#include "subjects/workload/check.h"

#include "base/clock.h"
#include "runtime/label.h"
#include "runtime/profile/profile.h"
#include "stats/duels.h"
#include "subjects/workload/dataset.h"
#include "subjects/workload/explore.h"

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
        be_error ignored;
        uint64_t size =
            (uint64_t)round(exp(low + (high - low) * (i + be_random_unit(&random)) / count));
        if (be_round_size(problem, &size, &ignored) == BE_OK &&
            !be_curve_measured(&tuning->curves[0], size))
            be_list_add(&sizes, size);
    }
    return sizes;
}

static const be_measurement *measured_at(const be_study *study, int number, uint64_t size) {
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number == number && m->size == size)
            return m;
    }
    return NULL;
}

static json_t *time_at(const be_study *study, int number, uint64_t size) {
    const be_measurement *m = measured_at(study, number, size);
    return be_json_number(m ? m->level_ns : NAN);
}

/* The number of an executor's plain config that has the most threads or streams, or -1. */
static int widest(const be_explorer *explorer, const be_executor *executor) {
    int found = -1;
    for (int number = 0; (size_t)number < explorer->search.count; number++) {
        const be_config *config = &explorer->configs[number];
        if (be_config_is(config, executor) && explorer->largest[number] == UINT64_MAX &&
            (found < 0 || !config->streams || config->streams > explorer->configs[found].streams))
            found = number;
    }
    return found;
}

/* A config that had far fewer processes than the pick may only have been lucky. */
static json_t *row_at(const be_explorer *explorer, const be_study *study, const be_tuning *tuning,
                      uint64_t size) {
    const be_curve *pick = be_tuning_pick(tuning, size);
    const be_measurement *const chosen = measured_at(
                                    study, be_explorer_find(explorer, &pick->config), size),
                                *best = chosen;
    if (!chosen)
        return NULL;
    const unsigned least = (BE_MIN(be_process_count(&chosen->samples), BE_PROCESSES) + 1) / 2;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->size == size && be_process_count(&m->samples) >= least &&
            m->level_ns < best->level_ns)
            best = m;
    }
    const be_duel duel = be_duel_of(best, chosen);
    return json_pack("{sI sb ss ss so sf sf so so so}", "size", (json_int_t)size, "clearly_slower",
                     !duel.disturbed && be_outcome_of(duel.ratio) == BE_SLOWER, "chosen",
                     be_curve_label(pick).text, "best",
                     be_config_label(&explorer->configs[best->number], BE_LABEL_FULL).text,
                     "predicted_ns", be_json_number(be_curve_cost(pick, size).ns), "chosen_ns",
                     chosen->level_ns, "best_ns", best->level_ns, "serial_ns",
                     time_at(study, 0, size), "threads_ns",
                     time_at(study, widest(explorer, &be_executor_pool), size), "gpu_ns",
                     time_at(study, widest(explorer, &be_executor_gpu), size));
}

static double time_a_pick(const be_tuning *tuning) {
    enum { PICKS = 1 << 20 };
    const int64_t start_ns = be_now_ns();
    for (uint64_t i = 0; i < PICKS; i++)
        (void)be_pick(tuning, be_mix(i) >> (36 + i % 28));
    return be_since_ns(start_ns) / PICKS;
}

static json_t *facts_of(const be_explorer *explorer, const be_study *study,
                        const be_tuning *tuning) {
    json_t *rows = json_array();
    const be_list *sizes = &explorer->search.sizes;
    for (size_t i = 0; i < sizes->count; i++)
        json_array_append_new(rows, row_at(explorer, study, tuning, sizes->values[i]));
    return json_pack("{so sf}", "check", rows, "pick_ns", time_a_pick(tuning));
}

static bool is_offered_on_cpu(const be_executor *executor) {
    return be_is_offered(executor) && !(executor->traits & BE_NEEDS_GPU);
}

/* Up to the tuning's own limits: its thread counts and those between them, more streams if it has
 * any, and page-locked memory only if it has that. */
static be_status list_plain(const be_bench *bench, const be_problem *problem,
                            const be_tuning *tuning, be_configs *plain, be_error *error) {
    be_selection selection = {.admits = is_offered_on_cpu,
                              .memory = be_memory_names[BE_MEMORY_PAGEABLE]};
    for (const be_curve *curve = tuning->curves; curve < tuning->curves + tuning->count; curve++) {
        const be_config *config = &curve->config;
        if (be_config_is(config, &be_executor_pool)) {
            be_list_add(&selection.threads, config->threads);
            be_list_add(&selection.threads,
                        BE_MAX(BE_MIN(2, config->threads), config->threads * 3 / 4));
        }
        if (be_config_has(config, BE_TAKES_STREAMS)) {
            selection.admits = be_is_offered;
            be_list_add(&selection.streams, config->streams);
            be_list_add(&selection.streams, BE_MIN(2 * config->streams, BE_MAX_STREAMS));
        }
        selection.memory = be_config_locks(config) ? NULL : selection.memory;
    }
    be_configs all;
    BE_TRY(be_configs_list(&bench->rig->machine, problem, &selection, &all, error));
    for (const be_config *config = all.at; config < all.at + all.count; config++)
        if (!be_config_has(config, BE_ON_BOTH) ||
            (config->streams == BE_DEFAULT_STREAMS &&
             2 * config->threads > selection.threads.values[selection.threads.count - 1]))
            be_configs_add(plain, *config);
    return BE_OK;
}

/* A pick that is none of the plain configs is added for the sizes at which it is picked. */
static be_status ask(be_explorer *explorer, const be_tuning *tuning, be_error *error) {
    be_bench *bench = explorer->bench;
    const be_study *study = be_journal_study(bench->journal);
    const be_tuning *picks[] = {tuning, bench->also_fresh ? be_fresh_twin(tuning) : tuning};
    const be_list *sizes = &explorer->search.sizes;
    for (size_t at = 0; at < sizes->count; at++)
        for (size_t i = 0; i < BE_COUNT(picks); i++)
            be_explorer_add(explorer, be_pick(picks[i], sizes->values[at]), 0, sizes->values[at]);
    be_explorer_vary(explorer, BE_WIDE_VARIANTS);
    explorer->search.best = explorer->search.grid_only = true;
    BE_TRY(be_explore(explorer, error));
    if (bench->replica.again)
        return BE_OK;
    if (!study->count)
        return BE_FAIL(error, BE_FAILED, "no size could be measured");
    json_t *facts = facts_of(explorer, study, tuning);
    if (study->fresh)
        json_object_set_new(facts, "fresh", facts_of(explorer, study->fresh, picks[1]));
    return be_bench_facts(bench, facts, error);
}

be_status be_check_tuning(be_bench *bench, const be_problem *problem, const be_tuning *tuning,
                          const be_list *within, be_error *error) {
    const be_list sizes = draw_sizes(bench, problem, tuning, within);
    if (sizes.count == 0)
        return BE_FAIL(error, BE_FAILED,
                       "there is no new size to check; give --sizes a wider range");
    bench->also_fresh = bench->also_fresh && be_fresh_twin(tuning);
    be_configs plain = {0};
    be_explorer *explorer;
    BE_TRY(list_plain(bench, problem, tuning, &plain, error));
    be_status status = be_explorer_open(&explorer, bench, problem, &sizes, &plain, error);
    if (status == BE_OK)
        status = ask(explorer, tuning, error);
    free(explorer);
    return status;
}
