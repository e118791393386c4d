#include "subjects/workload/explore.h"

#include "base/clock.h"
#include "harness/start_up.h"
#include "search/run.h"
#include "subjects/workload/first_calls.h"

#include <stdlib.h>

/* What a study's processes have learnt beside their samples. Sizes of 0 stand for none. */
typedef struct limits {
    uint64_t racing;                      /* the size at work, should the process die */
    uint64_t fails_from[BE_MOST_CONFIGS]; /* no config runs where the first cannot */
} limits;

_Static_assert(sizeof(limits) <= BE_SHARED_STATE_BYTES, "it fits into the shared state");

static limits *limits_of(const be_explorer *explorer) {
    return (limits *)explorer->bench->replica.shared->pages;
}

static bool has_failed(const be_explorer *explorer, int number, uint64_t size) {
    const uint64_t from = limits_of(explorer)->fails_from[number];
    return from && size >= from;
}

static bool can_run(void *subject, int number, uint64_t size) {
    const be_explorer *explorer = subject;
    return size >= explorer->smallest[number] && size <= explorer->largest[number] &&
           !has_failed(explorer, number, size) && !has_failed(explorer, 0, size);
}

static uint64_t round_size(void *subject, uint64_t size) {
    return be_round_size(((be_explorer *)subject)->problem, &size, &(be_error){""}) == BE_OK ? size
                                                                                             : 0;
}

static be_status note_size(const be_explorer *explorer, uint64_t size, bool and_more,
                           const char *why, be_error *error) {
    const be_list *sizes = &explorer->search.sizes;
    const be_text what =
        be_textf("%s%s", be_format_items(size, explorer->problem->workload.items).text,
                 and_more && size < sizes->values[sizes->count - 1] ? " and more" : "");
    return be_journal_note(explorer->bench->journal, BE_UNAVAILABLE, what.text, why, error);
}

static bool is_new(const be_study *study, int race, int number) {
    BE_EACH_PATTERN(pattern, study) {
        if (be_race_find(pattern, race, number))
            return false;
    }
    return true;
}

/* A config that fails at a size is not tried at that one again, or at any larger. */
static be_status carry_out(void *subject, const be_task *task, be_error *error) {
    be_explorer *explorer = subject;
    limits *known = limits_of(explorer);
    be_configs configs = {0};
    be_entry entries[BE_MAX_CONFIGS];
    for (int number = 0; (size_t)number < explorer->search.count; number++)
        if (task->cases[number] && can_run(explorer, number, task->size) &&
            be_configs_add(&configs, explorer->configs[number]))
            entries[configs.count - 1] =
                (be_entry){number, task->cases[number],
                           is_new(be_journal_study(explorer->bench->journal), task->race, number)};
    if (!configs.count)
        return BE_OK;
    be_race race = {.problem = explorer->problem,
                    .size = known->racing = task->size,
                    .phases = task->at_end && explorer->search.pair_count,
                    .stage = task->stage,
                    .entries = entries,
                    .number = task->race};
    const be_status status = be_race_run(explorer->bench, &race, &configs, error);
    known->racing = 0;
    for (size_t i = 0; i < configs.count; i++)
        if (configs.out[i] || (i == 0 && status == BE_UNAVAILABLE))
            known->fails_from[entries[i].number] = task->size;
    return status == BE_UNAVAILABLE
               ? note_size(explorer, task->size, true, be_textf("%s", error->message).text, error)
               : status;
}

be_list be_usual_sizes(uint64_t largest) {
    be_list sizes = {0};
    be_list_add_range(&sizes, 1, BE_MIN(100, largest), BE_STEPS_DECADES);
    be_list_add_range(&sizes, BE_MIN(100, largest), largest, BE_STEPS_SIZES);
    return sizes;
}

/* The sizes above one that the workload declines may well suit it. */
static be_status list_sizes(be_explorer *explorer, const be_list *asked, be_error *error) {
    for (size_t i = 0; i < asked->count; i++) {
        uint64_t size = asked->values[i];
        be_error cause;
        if (be_round_size(explorer->problem, &size, &cause) == BE_UNAVAILABLE)
            BE_TRY(note_size(explorer, asked->values[i], false, cause.message, error));
        else
            be_list_add(&explorer->search.sizes, size);
    }
    return BE_OK;
}

/* A config that does not work on the caller's own data has no fresh pattern. */
static be_candidate candidate_for(const be_config *config, int parent) {
    const be_executor *executor = be_executor_of(config);
    return (be_candidate){.start = executor->first_call       ? BE_START_OWN
                                   : be_config_is_cpu(config) ? BE_START_NONE
                                                              : BE_START_SHARED,
                          .parent = parent,
                          .not_in = be_runs_on_host_data(executor) ? 0 : 1U << BE_FRESH_PATTERN};
}

be_status be_explorer_open(be_explorer **opened, be_bench *bench, const be_problem *problem,
                           const be_list *sizes, be_configs *configs, be_error *error) {
    be_explorer *explorer = *opened = calloc(1, sizeof *explorer);
    if (!explorer)
        return BE_NO_MEMORY(error);
    explorer->bench = bench, explorer->problem = problem;
    explorer->search = (be_search){.configs = explorer->candidates,
                                   .count = configs->count,
                                   .case_count = 1 + bench->also_fresh,
                                   .with_first = true,
                                   .group = "",
                                   .first_race = 1,
                                   .least_ns = 2 * bench->pattern.gap_ns, /* with its warm-up */
                                   .start_ns = bench->rig->gpu.api ? bench->rig->gpu.process_ns : 0,
                                   .subject = explorer,
                                   .can_run = can_run,
                                   .round = round_size};
    BE_TRY(list_sizes(explorer, sizes, error));
    if (explorer->search.sizes.count)
        BE_TRY(be_configs_admit(bench, problem, configs, error));
    BE_TRY(be_time_first_calls(bench, configs->at, configs->count, error));
    for (size_t i = 0; i < configs->count; i++) {
        explorer->configs[i] = configs->at[i];
        explorer->candidates[i] = candidate_for(&configs->at[i], 0);
        explorer->largest[i] = configs->out[i] ? 0 : UINT64_MAX;
    }
    return BE_OK;
}

int be_explorer_find(const be_explorer *explorer, const be_config *config) {
    for (size_t number = 0; number < explorer->search.count; number++)
        if (be_same_config(&explorer->configs[number], config))
            return (int)number;
    return -1;
}

void be_explorer_add(be_explorer *explorer, const be_config *config, int parent, uint64_t size) {
    int number = be_explorer_find(explorer, config);
    if (number < 0 && explorer->search.count < BE_MOST_CONFIGS) {
        number = (int)explorer->search.count++;
        explorer->configs[number] = *config;
        explorer->candidates[number] = candidate_for(config, parent);
        explorer->smallest[number] = explorer->largest[number] = size;
    }
    if (number < 0 || !explorer->largest[number])
        return;
    explorer->smallest[number] = BE_MIN(explorer->smallest[number], size);
    explorer->largest[number] = BE_MAX(explorer->largest[number], size);
}

void be_explorer_vary(be_explorer *explorer, be_variety variety) {
    const be_bench *bench = explorer->bench;
    const be_list *sizes = &explorer->search.sizes;
    for (int parent = 1, end = (int)explorer->search.count; parent < end; parent++) {
        const be_config *plain = &explorer->configs[parent];
        for (size_t at = 0; explorer->largest[parent] == UINT64_MAX && at < sizes->count; at++) {
            be_configs variants;
            be_configs_vary(&bench->rig->machine, plain, sizes->values[at], variety, &variants);
            be_configs_vary_calls(&explorer->problem->workload, bench->pattern, plain, &variants);
            for (size_t i = 0; i < variants.count; i++)
                be_explorer_add(explorer, &variants.at[i], parent, sizes->values[at]);
        }
    }
}

/* What the budget had no room for. */
static be_status note_omissions(be_explorer *explorer, be_error *error) {
    const be_study *study = be_journal_study(explorer->bench->journal);
    const be_list *sizes = &explorer->search.sizes;
    uint64_t reach = 0;
    BE_EACH_MEASUREMENT(m, study) {
        reach = BE_MAX(reach, m->size);
    }
    for (int number = 0; (size_t)number < explorer->search.count; number++)
        if (explorer->candidates[number].start == BE_START_OWN &&
            can_run(explorer, number, *sizes->values) && !be_first_of_config(study, number))
            BE_TRY(be_journal_note(explorer->bench->journal, BE_UNAVAILABLE,
                                   explorer->configs[number].executor, BE_TOO_FEW_START_UPS,
                                   error));
    for (size_t at = 0; at < sizes->count; at++)
        if (sizes->values[at] > reach && can_run(explorer, 0, sizes->values[at]))
            return note_size(explorer, sizes->values[at], true, "no time is left; raise --budget",
                             error);
    return BE_OK;
}

static int64_t now_ns(void *subject) {
    (void)subject;
    return be_now_ns();
}

static void foresee(void *subject, double required_ns) {
    be_bench_foresee(((be_explorer *)subject)->bench, required_ns);
}

be_status be_explore(be_explorer *explorer, be_error *error) {
    be_replica *replica = &explorer->bench->replica;
    limits *known = limits_of(explorer);
    if (replica->crashed && known->racing)
        known->fails_from[0] = known->racing;
    const be_search_run run = {.search = &explorer->search,
                               .study = be_journal_study(explorer->bench->journal),
                               .first = replica->number == 0,
                               .deadline_ns = replica->study_deadline_ns,
                               .process_ns = be_since_ns(replica->started_ns),
                               .now_ns = now_ns,
                               .carry_out = carry_out,
                               .foresee = foresee};
    replica->again = false;
    if (!explorer->search.sizes.count)
        return BE_OK;
    BE_TRY(be_search_follow(&run, &replica->again, error));
    return replica->again ? BE_OK : note_omissions(explorer, error);
}
