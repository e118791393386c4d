/* What does starting CUDA cost, and how many calls repay it? */
#include "base/parse.h"
#include "experiments/cold_start.h"
#include "experiments/experiment.h"
#include "kernels/workloads.h"
#include "measure/race.h"
#include "report/lines.h"
#include "report/rows.h"

#include <math.h>

static const char repay_group[] = "polynomial";

/* In order of interest: those that do not fit the budget are dropped from the end. */
static const struct {
    const char *name, *variable, *value;
} variants[] = {
    {"lazy loading (default)", "CUDA_MODULE_LOADING", "LAZY"},
    {"1 connection", "CUDA_DEVICE_MAX_CONNECTIONS", "1"},
    {"eager loading", "CUDA_MODULE_LOADING", "EAGER"},
    {"32 connections", "CUDA_DEVICE_MAX_CONNECTIONS", "32"},
};

static be_status measure_variants(be_bench *bench, be_error *error) {
    be_gpu *gpu = &bench->rig->gpu;
    const double budget_ns = 0.85 * be_bench_left_ns(bench);
    const size_t count = be_bench_fresh_rivals(bench, budget_ns, BE_COUNT(variants));
    be_cold_start starts[BE_COUNT(variants)];
    be_contender contenders[BE_COUNT(variants)];
    for (size_t i = 0; i < count; i++) {
        starts[i] = (be_cold_start){
            .gpu = gpu, .variable = variants[i].variable, .value = variants[i].value};
        contenders[i] = be_cold_start_contender(&starts[i]);
    }
    be_bench_progress(bench, "fresh processes");
    be_bench_sample(bench, contenders, count, budget_ns);
    for (size_t i = 0; i < BE_COUNT(variants); i++)
        BE_TRY(i < count ? be_laps_record(bench, &starts[i].laps, contenders[i],
                                          (be_measurement){.group = variants[i].name}, error)
                         : be_journal_note(bench->journal, BE_UNAVAILABLE, variants[i].name,
                                           BE_TOO_FEW_FRESH, error));
    return BE_OK;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    BE_TRY(measure_variants(bench, error));
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_polynomial, &problem, error));
    be_field field = {0};
    be_field_add(&field, (be_config){.executor = &be_executor_pool,
                                     .threads = bench->rig->machine.usable_cpus,
                                     .pin = bench->pin});
    be_field_add(&field, (be_config){.executor = &be_executor_gpu, .streams = 4});
    be_list sizes = {0};
    be_list_add_range(&sizes, 10000, bench->quick ? 2000000 : 10000000, BE_STEPS_SIZES);
    for (size_t i = 0; i < sizes.count; i++) {
        be_race race = {.problem = &problem,
                        .size = sizes.values[i],
                        .group = repay_group,
                        .budget_ns = be_bench_left_ns(bench) / (double)(sizes.count - i + 1)};
        BE_TRY(be_race_try(bench, &race, &field, error));
    }
    return BE_OK;
}

static const be_measurement *total_of(const be_section *section, size_t variant) {
    return be_study_find(section->study, variants[variant].name, be_lap_names[BE_LAP_TOTAL]);
}

static void plot_variants(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
                     .note_heading = be_lap_names[BE_LAP_TOTAL]};
    memcpy(chart.kinds, be_lap_names, BE_LAP_TOTAL * sizeof *be_lap_names);
    for (size_t i = 0; i < BE_COUNT(variants); i++) {
        const be_measurement *total = total_of(section, i);
        if (!total)
            continue;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", variants[i].name),
                                           .note = be_format_time(total->time)});

        for (size_t lap = 0; lap < BE_LAP_TOTAL; lap++) {
            const be_measurement *m =
                be_study_find(section->study, total->group, be_lap_names[lap]);
            be_rows_stack(&chart, lap, m ? m->time.median : 0);
        }
    }
    be_rows_draw(&chart, section, "", "CUDA start-up and teardown in a fresh process");
}

static void compare_variants(be_section *section, const be_measurement *usual) {
    for (size_t i = 1; i < BE_COUNT(variants); i++) {
        const be_measurement *other = total_of(section, i);
        if (!other)
            continue;
        const int side = be_ratio_side(be_duel_of(usual, other).ratio);
        const be_text change = be_format_ns(fabs(other->time.median - usual->time.median));
        be_remark(section, "setting %s=%s %s%s", variants[i].variable, variants[i].value,
                  side > 0   ? "saves "
                  : side < 0 ? "adds "
                             : "makes no clear difference",
                  side ? change.text : "");
    }
}

static void present_repayment(be_section *section, double startup_ns) {
    be_lines chart = {.x = {.label = "items in each call of polynomial"}, .y = {.label = "calls"}};
    be_duel last = {0};
    double last_calls = 0;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->config.executor != &be_executor_gpu || m == section->study->measurements ||
            m[-1].race != m->race || !m[-1].config.executor)
            continue;
        last = be_duel_of(m - 1, m);
        last_calls = be_calls_to_repay(&last, startup_ns + m->one_off.ns[BE_PHASE_ALLOCATE] +
                                                  m->one_off.ns[BE_PHASE_PIN]);
        if (last_calls > 0)
            be_lines_add(&chart, be_textf("%s against %s", m->label, m[-1].label).text,
                         be_executor_gpu.colour, (double)m->size, be_exactly(last_calls));
    }
    be_lines_draw(
        &chart, section, "repay",
        "Calls that repay start-up, allocation and pinning, at sizes where the GPU leads");
    if (last_calls > 0)
        be_headline(section, "against %s, polynomial at %s items repays that after %s calls",
                    be_config_phrase(&last.baseline->config).text,
                    be_format_count((double)last.size).text, be_format_count(last_calls).text);
    else if (last.baseline && !last.disturbed)
        be_headline(
            section, "polynomial at %s items never repays that: the GPU has no lead over %s",
            be_format_count((double)last.size).text, be_config_phrase(&last.baseline->config).text);
}

static void present(be_section *section) {
    plot_variants(section);
    const be_measurement *usual = total_of(section, 0);
    if (!usual)
        return;
    be_headline(section, "starting and ending CUDA costs a process %s",
                be_format_time(usual->time).text);
    compare_variants(section, usual);
    present_repayment(section, usual->time.median);
}

const be_experiment be_experiment_startup = {
    .name = "startup",
    .question = "What does starting CUDA cost, and how many calls repay it?",
    .seconds = 14,
    .needs_gpu = true,
    .measure = measure,
    .present = present,
};
