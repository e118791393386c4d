#include "experiments/startup/measure.h"
#include "experiments/overheads/records.h"
#include "experiments/overheads/rungs.h"
#include "experiments/startup/records.h"
#include "kernels/workloads.h"
#include "subjects/workload/race.h"

static be_status record(be_bench *bench, const be_timed *timed, const char *label,
                        const be_executor *payer, be_error *error) {
    be_measurement measurement = {.label = label,
                                  .config = {.executor = payer->name, .pin = BE_PIN_NONE}};
    return be_bench_record(bench, timed, &measurement, error);
}

static be_status climb(be_bench *bench, const be_rung *rungs, be_props *props, double budget_ns,
                       be_error *error) {
    be_timed timed[8];
    size_t count = 0;
    for (; rungs[count].label; count++) {
        timed[count] = rungs[count].timed;
        timed[count].self = props;
    }
    be_bench_sample(bench, timed, count, budget_ns);
    for (size_t i = 0; i < count; i++) {
        const char *label = rungs[i].label;
        const be_text named =
            be_textf("%.*s%s", (int)strcspn(label, "#"), label,
                     strchr(label, '#') ? be_textf("%u", props->pool_options.threads).text : "");
        BE_TRY(record(bench, &timed[i], named.text, rungs[i].payer, error));
    }
    return BE_OK;
}

/* Enough determinants to hide the call, and few enough to stay in the first cache. */
static be_status measure_yardstick(be_bench *bench, double budget_ns, be_error *error) {
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_determinant, &problem, error));
    be_configs configs = {0};
    be_configs_add(&configs, BE_CONFIG(&be_executor_serial, .pin = bench->pin));
    be_race race = {
        .problem = &problem, .size = 500, .group = yardstick_group, .budget_ns = budget_ns};
    return be_race_run(bench, &race, &configs, error);
}

/* New processes are slow, so those of this run's `startup` experiment serve if there are any. */
static be_status measure_context(be_bench *bench, be_error *error) {
    const be_study *study = be_results_find(&bench->journal->results, "startup");
    if (!study || !be_study_find(study, setting_names[0], lap_names[LAP_CONTEXT])) {
        BE_TRY(be_measure_start_up(bench, 1, be_bench_left_ns(bench) / 2, error));
        study = be_journal_study(bench->journal);
    }
    const be_measurement *driver = be_study_find(study, setting_names[0], lap_names[LAP_DRIVER]),
                         *context = be_study_find(study, setting_names[0], lap_names[LAP_CONTEXT]);
    /* The samples are from all the processes already, so only the last records them. */
    if (!driver || !context || bench->replica.again)
        return BE_OK;
    be_timed both = {.samples = driver->samples};
    for (size_t i = 0; i < both.samples.count; i++)
        both.samples.ns[i] += context->samples.ns[i];
    bench->races++;
    return record(bench, &both, context_label, &be_executor_gpu_cold, error);
}

static be_status measure_gpu(be_bench *bench, be_props *props, be_error *error) {
    if (!bench->rig->gpu.api)
        return be_bench_skip_gpu(bench, error);
    const int races = bench->races + 2;
    BE_TRY(measure_context(bench, error));
    bench->races = races;
    be_status status = be_gpu_props_open(props, error);
    if (status == BE_OK)
        status = climb(bench, be_gpu_rungs, props, be_bench_left_ns(bench), error);
    be_gpu_props_close(props);
    return status;
}

be_status be_measure_overheads(be_bench *bench, be_error *error) {
    const double budget_ns = be_bench_left_ns(bench);
    BE_TRY(measure_yardstick(bench, budget_ns / 30, error));
    be_props props = {.rig = bench->rig, .pool_options = BE_POOL_OPTIONS_INIT};
    props.pool_options.threads = bench->rig->machine.usable_cpus;
    props.pool_options.pin = bench->pin;
    BE_TRY(be_pool_create_on(&bench->rig->machine, &props.pool_options, &props.pool, error));
    const be_status status = climb(bench, be_cpu_rungs, &props, budget_ns / 6, error);
    be_pool_destroy(props.pool);
    return status == BE_OK ? measure_gpu(bench, &props, error) : status;
}
