#include "subjects/workload/tune.h"

#include "base/clock.h"
#include "kernels/workloads.h"
#include "runtime/profile/build.h"
#include "search/search.h"
#include "stats/curves.h"
#include "stats/decide.h"
#include "subjects/workload/explore.h"

#include <stdlib.h>

/* By then every thread is asleep, and longer gaps would not fit into the overheads' time. */
static const double longest_overheads_gap_ns = 2e6;

/* NULL for lack of memory. */
static json_t *facts_of(const be_explorer *explorer, size_t plain, bool fresh) {
    const be_bench *bench = explorer->bench;
    const be_problem *problem = explorer->problem;
    be_tuning *tuning = calloc(1, sizeof *tuning);
    if (!tuning)
        return NULL;
    be_pattern pattern = bench->pattern;
    pattern.cache = fresh ? BE_CACHE_FRESH : pattern.cache;
    const char *file = be_plugin_file(&problem->workload);
    be_path plugin = {""};
    if (file)
        (void)!realpath(file, plugin.text);
    be_curves_of(be_journal_study(bench->journal), fresh, explorer->configs, plain, tuning);
    be_decide(tuning);
    tuning->key = be_key_of(problem, &bench->rig->machine, bench->rig->gpu.device, pattern);
    tuning->items = problem->workload.items;
    tuning->plugin = plugin.text;
    json_t *facts = json_pack("{so}", "tuning", be_tuning_to_json(tuning));
    free(tuning);
    return facts;
}

static be_status conclude(const be_explorer *explorer, size_t plain, be_error *error) {
    be_bench *bench = explorer->bench;
    const be_study *study = be_journal_study(bench->journal);
    unsigned races = 0, disturbed = 0;
    BE_EACH_PATTERN(pattern, study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            races += m->number == 0;
            disturbed += m->number == 0 && be_is_disturbed(&m->samples);
        }
    }
    if (!races)
        return BE_FAIL(error, BE_FAILED, "no size could be measured");
    if (3 * disturbed > races && !bench->allow_noise)
        return BE_FAIL(error, BE_FAILED,
                       "a CPU quota, the hypervisor or another program disturbed %u of %u races, "
                       "so the profile keeps what it had for %s; --allow-noise saves it anyway",
                       disturbed, races, study->name);
    json_t *facts = facts_of(explorer, plain, false);
    if (study->fresh)
        json_object_set_new(facts, "fresh", facts_of(explorer, plain, true));
    return be_bench_facts(bench, facts, error);
}

static be_status ask(be_explorer *explorer, be_variety variety, be_error *error) {
    be_bench *bench = explorer->bench;
    const be_study *study = be_journal_study(bench->journal);
    be_search *search = &explorer->search;
    const size_t plain = search->count;
    be_explorer_vary(explorer, variety);
    for (size_t i = 0; i < search->count; i++)
        explorer->candidates[i].family = be_kind_of(&explorer->configs[i]);
    search->best = search->grid_only = true;
    search->every_size = variety == BE_NO_VARIANTS;
    const double gaps_ns = study->count ? 0 : be_search_required_ns(search, study);
    /* Half a second is granted even if earlier steps have used up the budget. */
    if (!search->every_size &&
        gaps_ns > fmax(0.5e9, -be_since_ns(bench->replica.study_deadline_ns)))
        return BE_FAIL(error, BE_FAILED, "a --gap of %s needs a --budget of at least %.0fs",
                       be_format_ns(bench->pattern.gap_ns).text, 2 * gaps_ns / 1e9 + 1);
    BE_TRY(be_explore(explorer, error));
    /* What gave a wrong answer at one size is not to be trusted at another. */
    if (be_study_failure(study))
        return BE_FAIL(error, BE_FAILED,
                       "something failed, so the profile keeps what it had for %s", study->name);
    return bench->replica.again ? BE_OK : conclude(explorer, plain, error);
}

static be_status tune(be_bench *bench, const be_problem *problem, const be_selection *selection,
                      const be_list *sizes, be_variety variety, be_error *error) {
    const be_list grid = sizes->count ? *sizes : be_usual_sizes(be_problem_largest(problem));
    be_configs configs;
    be_explorer *explorer;
    BE_TRY(be_configs_list(&bench->rig->machine, problem, selection, &configs, error));
    be_status status = be_explorer_open(&explorer, bench, problem, &grid, &configs, error);
    if (status == BE_OK) {
        explorer->search.own_sizes = !sizes->count;
        status = ask(explorer, variety, error);
    }
    free(explorer);
    return status;
}

be_status be_tune_workload(be_bench *bench, const be_problem *problem,
                           const be_selection *selection, const be_list *sizes, be_error *error) {
    return tune(bench, problem, selection, sizes, BE_TUNED_VARIANTS, error);
}

/* A sum has no output for a caller to read, so it would flatter the fresh pattern. */
be_status be_tune_overheads(be_bench *bench, be_error *error) {
    bench->pattern.gap_ns = fmin(bench->pattern.gap_ns, longest_overheads_gap_ns);
    bench->also_fresh = false;
    const be_problem problem = be_problem_of(&be_workload_reduce, bench->seed, bench->isa);
    const be_selection selection = {
        .admits = be_is_offered, .streams = {1, {1}}, .memory = be_memory_names[BE_MEMORY_LOCKED]};
    return tune(bench, &problem, &selection, &(be_list){2, {1, bench->quick ? 20000000 : 50000000}},
                BE_NO_VARIANTS, error);
}
