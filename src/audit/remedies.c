#include "audit/remedies.h"

#include "records/audit.h"
#include "stats/changes.h"
#include "subjects/command/rounds.h"
#include "subjects/command/tune.h"
#include "subjects/command/variables.h"

#include <stdlib.h>

enum { MOST_CHANGES = 16, FIRST_RACE_RUNS = 3 };

/* Changes of one family exclude each other. */
typedef enum family { THREADS, WAITING, BINDING, MALLOC, CONNECTIONS, FAMILIES } family;

typedef struct changes {
    json_t *knob;
    int count;
    family families[MOST_CHANGES];
} changes;

json_t *be_audit_space(void) {
    return json_pack("[{ss s[s] sb sb s[{}]}]", "name", "the change", "values", BE_AS_IT_IS, "env",
                     false, "alternatives", true, "variables");
}

static bool is_set_already(json_t *variables) {
    const char *name;
    json_t *value;
    json_object_foreach(variables, name, value) {
        const char *now = getenv(name);
        if (!now || strcasecmp(now, json_string_value(value)) != 0)
            return false;
    }
    return true;
}

/* Takes over the variables' reference. */
static void add_change(changes *all, family kind, const char *label, json_t *variables) {
    if (!is_set_already(variables)) {
        all->families[all->count++] = kind;
        json_array_append_new(json_object_get(all->knob, "values"), json_string(label));
        json_array_append(json_object_get(all->knob, "variables"), variables);
    }
    json_decref(variables);
}

static void add_variable(changes *all, family kind, const char *name, const char *value) {
    add_change(all, kind, be_textf("%s=%s", name, value).text, json_pack("{ss}", name, value));
}

static void list_changes(changes *all, const json_t *audit) {
    const unsigned cpus = (unsigned)be_json_number_at(audit, "cpus"),
                   counts[] = {1, cpus / 4, cpus / 2, cpus};
    const bool crowded = be_is_oversubscribed(audit), openmp = be_kind_ns(audit, BE_OPENMP) > 0,
               threads = crowded || be_has_notable(audit, BE_OPENMP) ||
                         be_has_notable(audit, BE_THREAD_CREATE) ||
                         be_has_notable(audit, BE_LOCK) || be_has_notable(audit, BE_WAIT);
    for (unsigned i = 0, last = 0; threads && i < BE_COUNT(counts);
         last = BE_MAX(last, counts[i]), i++) {
        if (counts[i] <= last || (counts[i] == cpus && !crowded))
            continue;
        if (openmp)
            add_variable(all, THREADS, "OMP_NUM_THREADS", be_textf("%u", counts[i]).text);
        else
            add_change(
                all, THREADS,
                be_textf("%u thread%s in libraries", counts[i], counts[i] == 1 ? "" : "s").text,
                be_thread_variables(counts[i]));
    }
    if (threads && openmp) {
        add_variable(all, WAITING, "OMP_WAIT_POLICY", "active");
        add_variable(all, WAITING, "OMP_WAIT_POLICY", "passive");
        add_variable(all, BINDING, "OMP_PROC_BIND", getenv("OMP_PROC_BIND") ? "false" : "true");
    }
    if (be_has_notable(audit, BE_PAGE_FAULTS))
        add_change(
            all, MALLOC, "higher malloc thresholds",
            json_pack("{ss ss}", "MALLOC_MMAP_MAX_", "0", "MALLOC_TRIM_THRESHOLD_", "4000000000"));
    if (be_has_notable(audit, BE_CUDA_START))
        add_variable(all, CONNECTIONS, BE_QUEUES_VARIABLE, "1");
}

/* A change that alters what the program prints is no remedy. */
static be_status drop_other_outputs(be_runner *runner, int race, int count, be_error *error) {
    for (int number = 1; number < count; number++) {
        const be_measurement *plain = be_race_find(be_runner_study(runner), race, 0),
                             *changed = be_race_find(be_runner_study(runner), race, number);
        if (plain && changed && !plain->output_varies &&
            (changed->output_varies || changed->output != plain->output))
            BE_TRY(be_disqualify(runner, number, "the program then prints something else", error));
    }
    return BE_OK;
}

static be_status race(be_runner *runner, int number, bool *chosen, double budget_ns,
                      be_error *error) {
    const bool final = number == BE_CONFIRMING_RACE;
    BE_TRY(be_bench_facts(
        runner->bench, json_pack("{so}", "knobs", json_deep_copy(runner->program->space)), error));
    runner->search =
        be_runner_question(runner, final ? BE_CONFIRMING_GROUP : BE_SEARCH_GROUP, number);
    runner->search.stage = final ? BE_STAGE_CONFIRM : BE_STAGE_GRID;
    runner->search.least_processes = final ? BE_MIN_SAMPLES : FIRST_RACE_RUNS;
    runner->search.with_first = true;
    runner->chosen = chosen;
    const be_status status = be_runner_search(runner, budget_ns, error);
    runner->chosen = NULL;
    return status == BE_OK ? drop_other_outputs(runner, number, (int)runner->search.count, error)
                           : status;
}

/* The best of several noisy times flatters itself, so it runs again: alone, and together with the
 * best of each other family that has seemed to gain. False if none has. */
static bool choose_finalists(const be_study *study, changes *all, bool *chosen) {
    int bests[FAMILIES] = {0}, best = 0;
    double ratios[MOST_CHANGES] = {1 / BE_FASTER_MARGIN};
    for (int number = 1; number < all->count; number++) {
        const be_duel duel = be_change_duel(study, number);
        int *own = &bests[all->families[number]];
        ratios[number] = duel.challenger ? duel.ratio.median : INFINITY;
        *own = ratios[number] < ratios[*own] ? number : *own;
        best = ratios[number] < ratios[best] ? number : best;
    }
    json_t *variables = json_object();
    be_text label = {""};
    int parts = 0;
    for (family kind = 0; kind < FAMILIES; kind++) {
        if (!bests[kind])
            continue;
        json_object_update(variables, json_array_get(json_object_get(all->knob, "variables"),
                                                     (size_t)bests[kind]));
        be_text_add(&label, "%s%s", parts++ ? ", " : "",
                    json_string_value(
                        json_array_get(json_object_get(all->knob, "values"), (size_t)bests[kind])));
    }
    chosen[0] = chosen[best] = true, chosen[all->count] = parts > 1;
    if (parts > 1)
        add_change(all, FAMILIES, label.text, json_incref(variables));
    json_decref(variables);
    return best != 0;
}

be_status be_try_remedies(be_runner *runner, const json_t *audit, be_error *error) {
    changes all = {.knob = json_array_get(runner->program->space, 0), .count = 1};
    bool chosen[MOST_CHANGES] = {false};
    list_changes(&all, audit);
    const double wall_ns = be_json_number_at(audit, "wall_ns");
    runner->patience_ns = be_audit_patience_ns(wall_ns);
    if (all.count > 1)
        BE_TRY(race(runner, BE_SEARCH_RACE, NULL, be_bench_left_ns(runner->bench) / 2, error));
    if (choose_finalists(be_runner_study(runner), &all, chosen))
        BE_TRY(race(runner, BE_CONFIRMING_RACE, chosen, be_bench_left_ns(runner->bench) - wall_ns,
                    error));
    return be_try_line(runner, (size_t)be_best_change(be_runner_study(runner)), error);
}
