/* What does each step towards parallel work cost, from a clock read to a CUDA context? */
#include "experiments/cold_start.h"
#include "experiments/experiment.h"
#include "experiments/rungs.h"
#include "kernels/workloads.h"
#include "measure/race.h"
#include "report/rows.h"

#include <math.h>

static const char yardstick_group[] = "yardstick", context_label[] = "start the CUDA context";

static be_status record(be_bench *bench, const be_contender *contender, const char *label,
                        const be_executor *payer, be_error *error) {
    be_measurement measurement = {.label = label,
                                  .config = {.executor = payer, .pin = BE_PIN_NONE}};
    return be_bench_record(bench, contender, &measurement, error);
}

static be_status climb(be_bench *bench, const be_rung *rungs, be_props *props, double budget_ns,
                       be_error *error) {
    be_contender contenders[8];
    size_t count = 0;
    for (; rungs[count].label; count++) {
        contenders[count] = rungs[count].contender;
        contenders[count].self = props;
    }
    be_bench_sample(bench, contenders, count, budget_ns);
    for (size_t i = 0; i < count; i++) {
        const char *label = rungs[i].label;
        const be_text named =
            be_textf("%.*s%s", (int)strcspn(label, "#"), label,
                     strchr(label, '#') ? be_textf("%u", props->pool_options.threads).text : "");
        BE_TRY(record(bench, &contenders[i], named.text, rungs[i].payer, error));
    }
    return BE_OK;
}

/* Enough determinants to hide the call, and few enough to stay in the first cache. */
static be_status measure_yardstick(be_bench *bench, double budget_ns, be_error *error) {
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_determinant, &problem, error));
    be_field field = {0};
    be_field_add(&field, (be_config){.executor = &be_executor_serial, .pin = bench->pin});
    be_race race = {
        .problem = &problem, .size = 500, .group = yardstick_group, .budget_ns = budget_ns};
    return be_race_run(bench, &race, &field, error);
}

/* Fresh processes are slow, so those of this run's `startup` experiment serve if there are any. Its
 * first measurements are the steps with CUDA's defaults. */
static bool borrow_start_up(const be_bench *bench, be_samples *samples) {
    const be_study *study = be_results_find(&bench->journal->results, be_experiment_startup.name);
    const char *usual = study && study->count ? study->measurements->group : NULL;
    const be_measurement *driver = usual ? be_study_find(study, usual, be_lap_names[BE_LAP_DRIVER])
                                         : NULL,
                         *context = usual
                                        ? be_study_find(study, usual, be_lap_names[BE_LAP_CONTEXT])
                                        : NULL;
    if (!driver || !context)
        return false;
    *samples = driver->samples;
    for (size_t i = 0; i < samples->count; i++)
        samples->ns[i] += context->samples.ns[i];
    return true;
}

static be_status measure_gpu(be_bench *bench, be_props *props, be_error *error) {
    be_gpu *gpu = &bench->rig->gpu;
    if (!gpu->api)
        return be_bench_skip_gpu(bench, error);
    be_cold_start start = {.gpu = gpu};
    be_contender contender = be_cold_start_contender(&start);
    if (!borrow_start_up(bench, &contender.samples))
        be_bench_sample(bench, &contender, 1, be_bench_left_ns(bench) / 2);
    BE_TRY(record(bench, &contender, context_label, &be_executor_gpu_cold, error));
    be_status status = be_gpu_props_open(props, error);
    if (status == BE_OK)
        status = climb(bench, be_gpu_rungs, props, be_bench_left_ns(bench), error);
    be_gpu_props_close(props);
    return status;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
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

/* The rung above this one, or the lowest if that is NULL. */
static const be_measurement *next_up(const be_study *study, const be_measurement *below) {
    const be_measurement *next = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        const bool above = !below || m->time.median > below->time.median ||
                           (m->time.median == below->time.median && m > below);
        if (!*m->group && m->config.executor && above &&
            (!next || m->time.median < next->time.median))
            next = m;
    }
    return next;
}

static void present(be_section *section) {
    const be_measurement *yardstick = be_study_find(section->study, yardstick_group, "serial");
    if (!yardstick || !yardstick->size)
        return;
    const double determinant_ns = yardstick->time.median / (double)yardstick->size;
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS},
                     .note_heading = "time = determinants meanwhile"};
    json_t *rows = be_table(section, "The ladder",
                            "operation\tmedian (95% interval)\tdeterminants you could have "
                            "computed meanwhile");
    for (const be_measurement *m = NULL; (m = next_up(section->study, m));) {
        const be_text time = be_format_ns(m->time.median);
        const be_text lost = be_format_count(round(m->time.median / determinant_ns));
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_textf("%s = %s", time.text, lost.text),
                                           .colour = m->config.executor->colour,
                                           .value = m->time});
        be_row(rows, "%s\t%s\t%s", m->label, be_format_time(m->time).text, lost.text);
        const bool chief = strstr(m->label, "spinning") ||
                           strcmp(m->label, "create a thread") == 0 ||
                           strcmp(m->label, context_label) == 0;
        if (chief || strstr(m->label, "sleeping") || strstr(m->label, "clock"))
            (chief ? be_headline : be_remark)(section,
                                              "to %s takes %s, the time of %s determinants",
                                              m->label, time.text, lost.text);
    }
    be_remark(section, "one 3×3 determinant takes %s, in cache and on one thread",
              be_format_ns(determinant_ns).text);
    be_rows_draw(&chart, section, "",
                 "Overheads, and the determinants you could have computed meanwhile");
}

const be_experiment be_experiment_overheads = {
    .name = "overheads",
    .question = "What does each step towards parallel work cost?",
    .seconds = 4,
    .measure = measure,
    .present = present,
};
