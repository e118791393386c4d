#include "base/parse.h"
#include "experiments/winners/records.h"
#include "kernels/polynomial/polynomial.h"
#include "kernels/workloads.h"
#include "runtime/label.h"
#include "subjects/workload/configs.h"

static const unsigned degrees[] = {1, 4, 16, 64, 256, 1024};

/* The measurements of one race. */
typedef struct podium {
    const be_measurement *at;
    size_t count;
} podium;

static podium podium_of(const be_study *study, int race) {
    podium all = {0};
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == race && all.count++ == 0)
            all.at = m;
    }
    return all;
}

static const be_measurement *fastest(const podium *all, const char *except) {
    const be_measurement *best = NULL;
    for (const be_measurement *m = all->at; m < all->at + all->count; m++)
        if (strcmp(m->config.executor, except) != 0 &&
            (!best || m->time.median < best->time.median))
            best = m;
    return best;
}

/* The rival is the best of another executor. All have had the same rounds. */
static json_t *cell_of(const podium *all, unsigned degree) {
    const be_measurement *best = fastest(all, ""), *rival = fastest(all, best->config.executor);
    const bool clear = rival && be_outcome_of(be_duel_of(rival, best).ratio) > 0;
    return json_pack(
        "{sI si si ss ss sf ss? sb sb sf}", "size", (json_int_t)best->size, "threads",
        (int)best->config.threads, "degree", (int)degree, "executor", best->config.executor,
        "label", be_config_label(&best->config, BE_LABEL_SHORT).text, "median_ns",
        best->time.median, "rival", rival ? rival->config.executor : NULL, "clear", clear,
        "disturbed", be_is_disturbed(&best->samples), "serial_ns", all->at[0].time.median);
}

/* Every executor of our own that works alone on a program's own data: on every CPU, and on a few.
 */
static be_status list_configs(const be_bench *bench, const be_problem *problem, be_configs *configs,
                              be_error *error) {
    const unsigned cpus = bench->rig->machine.usable_cpus;
    be_selection selection = {
        .admits = be_is_offered, .pin = bench->pin, .memory = be_memory_names[BE_MEMORY_LOCKED]};
    be_list_add(&selection.threads, cpus), be_list_add(&selection.threads, BE_MIN(4, cpus));
    be_configs all;
    BE_TRY(be_configs_list(&bench->rig->machine, problem, &selection, &all, error));
    for (const be_config *config = all.at; config < all.at + all.count; config++)
        if (!be_config_has(config, BE_ON_BOTH) &&
            (cpus > 1 || !be_config_has(config, BE_TAKES_THREADS)) &&
            (config->threads == cpus || !be_config_is(config, &be_executor_spawn)))
            be_configs_add(configs, *config);
    return BE_OK;
}

static be_status race_column(be_bench *bench, be_configs *configs, uint64_t size, double budget_ns,
                             double *least_ns, be_error *error) {
    be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    for (size_t i = 0; i < BE_COUNT(degrees); i++) {
        const be_text group = be_textf("degree %u", degrees[i]);
        problem.params[BE_POLYNOMIAL_DEGREE] = degrees[i];
        be_race race = {.problem = &problem,
                        .size = size,
                        .budget_ns = budget_ns / (double)(size_t)BE_COUNT(degrees),

                        .group = group.text};
        BE_TRY(be_race_try(bench, &race, configs, error));
        *least_ns += race.least_ns;
        const podium all = podium_of(be_journal_study(bench->journal), bench->races);
        if (!bench->replica.again && all.count && all.at[0].number == 0)
            BE_TRY(be_bench_facts(
                bench,
                json_pack("{so}",
                          be_textf("%llu at degree %u", (unsigned long long)size, degrees[i]).text,
                          cell_of(&all, degrees[i])),
                error));
    }
    return BE_OK;
}

/* Only the part of the cost that grew with the last step is expected to grow again. */
static double next_cost_ns(const be_list *sizes, size_t at, const double *least_ns) {
    return at < 3
               ? 0
               : least_ns[at - 1] + fmax(0, least_ns[at - 1] - least_ns[at - 2]) *
                                        (double)sizes->values[at] / (double)sizes->values[at - 1];
}

be_status be_measure_winners(be_bench *bench, be_error *error) {
    const be_problem problem = be_problem_of(&be_workload_polynomial, bench->seed, bench->isa);
    be_configs configs = {0};
    BE_TRY(list_configs(bench, &problem, &configs, error));
    BE_TRY(be_configs_admit(bench, &problem, &configs, error));
    if (bench->rig->machine.usable_cpus < 2 && !bench->rig->gpu.api)
        return BE_FAIL(error, BE_UNAVAILABLE, "with one CPU and no GPU, serial has no rival");
    be_list sizes = {0};
    be_list_add_range(&sizes, 10, bench->quick ? 100000 : 1000000, BE_STEPS_DECADES);
    be_list_add(&sizes, bench->quick ? 100000 : 5000000);
    double least_ns[BE_MAX_LIST] = {0};
    for (size_t at = 0; at < sizes.count; at++) {
        const double left_ns = be_bench_left_ns(bench);
        /* The first process decides how far all of them go. */
        if (bench->replica.number
                ? !podium_of(be_journal_study(bench->journal), bench->races + 1).count
                : !bench->quick && next_cost_ns(&sizes, at, least_ns) > 1.5 * left_ns)
            return be_journal_note(
                bench->journal, BE_UNAVAILABLE,
                be_textf("%s items and more", be_format_count((double)sizes.values[at]).text).text,
                "no time is left; raise --budget", error);
        BE_TRY(race_column(bench, &configs, sizes.values[at],
                           be_bench_share_ns(bench, &sizes, at) / 2, &least_ns[at], error));
    }
    return BE_OK;
}
