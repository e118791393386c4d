#include "subjects/workload/first_calls.h"

#include "base/clock.h"
#include "base/median.h"
#include "harness/process/child.h"
#include "kernels/workloads.h"
#include "stats/pairs.h"
#include "subjects/workload/drive.h"

enum { ITEMS = 1000, MOST_ROUNDS = 5 };

static const char fact[] = "first_call_ns";
static const double share_of_budget = 0.02, timeout_ns = 10e9;

typedef struct trial {
    be_rig *rig;
    const be_config *config;
} trial;

static be_text key_of(const be_config *config) {
    return be_textf("%s/%u", config->executor, config->threads);
}

static be_status in_new_process(void *context, void *excess_ns, be_error *error) {
    const trial *t = context;
    const be_problem problem = be_problem_of(&be_workload_empty, 0, t->rig->machine.isa);
    be_dataset data;
    be_plan plan;
    BE_TRY(be_dataset_lay_out(&data, t->rig, &problem, ITEMS, be_config_workers(t->config), error));
    BE_TRY(be_dataset_open(&data, 1, BE_PIN_NONE, error));
    int64_t mark_ns = be_now_ns();
    BE_TRY(be_drive_open(&plan, &data, t->config, error));
    BE_TRY(be_drive_call(&plan, error));
    const double first_ns = be_lap_ns(&mark_ns);
    double later_ns = first_ns;
    for (int call = 0; call < 3; call++) {
        BE_TRY(be_drive_call(&plan, error));
        later_ns = fmin(later_ns, be_lap_ns(&mark_ns));
    }
    *(double *)excess_ns = first_ns - later_ns;
    return BE_OK;
}

/* One that fails here fails in its race too, which says why. */
be_status be_time_first_calls(be_bench *bench, const be_config *configs, size_t count,
                              be_error *error) {
    if (json_object_get(be_journal_study(bench->journal)->facts, fact))
        return BE_OK;
    const int64_t start_ns = be_now_ns();
    const double allowed_ns =
        share_of_budget * (double)(bench->replica.study_deadline_ns - start_ns);
    double ns[BE_MAX_CONFIGS][MOST_ROUNDS];
    size_t counts[BE_MAX_CONFIGS] = {0};
    for (int round = 0; round < MOST_ROUNDS && (!round || be_since_ns(start_ns) < allowed_ns);
         round++) {
        for (size_t i = 0; i < count; i++) {
            const be_config *config = &configs[i];
            be_child child = {.body = in_new_process,
                              .context = &(trial){bench->rig, config},
                              .reply = &ns[i][counts[i]],
                              .reply_bytes = sizeof **ns,
                              .timeout_ns = timeout_ns};
            if (be_config_is_cpu(config) && be_config_has(config, BE_TAKES_THREADS))
                counts[i] += be_child_run(&child, &(be_error){""}) == BE_OK;
        }
    }
    json_t *costs = json_object();
    for (size_t i = 0; i < count; i++)
        if (counts[i])
            json_object_set_new(costs, key_of(&configs[i]).text,
                                json_real(be_middle(ns[i], counts[i])));
    return be_bench_facts(bench, json_pack("{so}", fact, costs), error);
}

void be_add_first_call(const be_study *study, be_measurement *m) {
    const json_t *ns =
        json_object_get(json_object_get(study->facts, fact), key_of(&m->config).text);
    if (ns)
        m->one_off.ns[BE_PHASE_CREATE] = json_number_value(ns);
}
