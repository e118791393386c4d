/* Two determinants on a thread each: what does that cost, and what does a careless timer show? */
#include "base/clock.h"
#include "experiments/experiment.h"
#include "kernels/determinant/determinant.h"
#include "kernels/workloads.h"
#include "measure/sweep.h"
#include "report/palette.h"
#include "report/rows.h"
#include "report/sweep.h"

#include <inttypes.h>

enum { REPEATS = 1000 };

static const char timer_group[] = "timer";
static const char *const timer_labels[] = {
    "nothing between the timer's reads", "1000 pairs, results unused", "1000 pairs, results used"};

static void nothing(void) {
}

static void unused_pairs(void) {
    for (int i = 0; i < REPEATS; i++) {
        (void)be_determinant_of(be_classic_pair);
        (void)be_determinant_of(be_classic_pair + 9);
    }
}

/* A volatile input cannot be hoisted out of the loop, and a volatile result cannot be dropped. */
static void used_pairs(void) {
    const int32_t *volatile pair = be_classic_pair;
    volatile int64_t result = 0;
    for (int i = 0; i < REPEATS; i++) {
        result = be_determinant_of(pair);
        result = be_determinant_of(pair + 9);
    }
    (void)result;
}

static be_status time_once_each(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)error;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        (*(void (**)(void))self)();
        *elapsed_ns += be_since_ns(start_ns);
    }
    return BE_OK;
}

static be_status measure_timer(be_bench *bench, be_error *error) {
    void (*works[])(void) = {nothing, unused_pairs, used_pairs};
    be_contender contenders[BE_COUNT(works)];
    be_measurement records[BE_COUNT(works)];
    for (size_t i = 0; i < BE_COUNT(works); i++) {
        contenders[i] =
            (be_contender){.self = &works[i], .run = time_once_each, .self_timed = true};
        records[i] = (be_measurement){.group = timer_group, .label = timer_labels[i]};
    }
    BE_TRY(be_bench_compare(bench, contenders, records, BE_COUNT(works),
                            be_bench_left_ns(bench) / 20, error));
    const int64_t first = be_determinant_of(be_classic_pair);
    return be_bench_facts(bench,
                          json_pack("{ss ss}", "in_64_bits", be_textf("%" PRId64, first).text,
                                    "in_32_bits", be_textf("%" PRId32, (int32_t)first).text),
                          error);
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    BE_TRY(measure_timer(bench, error));
    const be_problem problem = be_problem_of(&be_workload_determinant, bench->seed, bench->isa);
    be_sweep sweep = {.problem = &problem};
    be_list_add_range(&sweep.sizes, 2, bench->quick ? 1000000 : 2000000,
                      bench->quick ? BE_STEPS_DECADES : BE_STEPS_SIZES);
    const be_executor *const executors[] = {&be_executor_serial, &be_executor_spawn,
                                            &be_executor_pool};
    for (size_t i = 0; i < BE_COUNT(executors); i++)
        be_field_add(&sweep.field,
                     (be_config){.executor = executors[i], .threads = 2, .pin = bench->pin});
    return be_sweep_run(bench, &sweep, error);
}

static void add_row(be_rows *chart, const be_measurement *m, const char *colour) {
    be_rows_add(chart,
                (be_chart_row){.label = be_textf("%s%s", m->size ? "the pair: " : "", m->label),
                               .note = be_format_ns(m->time.median),
                               .colour = colour,
                               .value = m->time});
}

static void present_timer(be_section *section, be_rows *chart) {
    const be_measurement *found[BE_COUNT(timer_labels)];
    for (size_t i = 0; i < BE_COUNT(found); i++) {
        found[i] = be_study_find(section->study, timer_group, timer_labels[i]);
        if (!found[i])
            return;
        add_row(chart, found[i], i == 1 ? BE_WINE : BE_GREY);
    }
    const double idle_ns = found[0]->time.median, unused_ns = found[1]->time.median,
                 used_ns = found[2]->time.median;
    be_remark(section,
              "a timer shows %s for 1000 pairs whose results are used, %s if they are unused, and "
              "%s for nothing at all: %s",
              be_format_ns(used_ns).text, be_format_ns(unused_ns).text, be_format_ns(idle_ns).text,
              unused_ns - idle_ns < (used_ns - idle_ns) / 10
                  ? "the compiler has dropped the unused work"
                  : "this build has kept unused work, which an optimising one may drop");
    const json_t *facts = section->study->facts;
    if (json_object_get(facts, "in_64_bits"))
        be_remark(section, "the first determinant is %s; a 32-bit int holds %s",
                  be_json_string_at(facts, "in_64_bits"), be_json_string_at(facts, "in_32_bits"));
}

static void present_payoff(be_section *section, const be_judgement *judged) {
    const be_crossing *crossing = &judged->crossing;
    const be_config *config = &judged->largest.challenger->config;
    if (crossing->verdict != BE_CROSSES || !crossing->low) {
        be_remark(section, "%s", be_verdict_sentence(judged, "determinants").text);
        return;
    }
    be_remark(section, "%s pays for itself from %s determinants a thread (%s–%s)",
              config->executor == &be_executor_spawn ? "a new thread" : "a pool's thread",
              be_format_count((double)be_ceil_div(crossing->size, 2)).text,
              be_format_count((double)(uint64_t)(crossing->low / 2)).text,
              be_format_count((double)be_ceil_div(crossing->high, 2)).text);
}

static void present(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    const be_measurement *pair[3] = {NULL};
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->size == 2 && be_on_curve(m) && m->entrant < 3) {
            pair[m->entrant] = m;
            add_row(&chart, m, m->config.executor->colour);
        }
    }
    if (pair[0] && pair[1] && pair[2])
        be_headline(section,
                    "the pair takes %s serially, %s on a pool, and %s on two new threads: %s× as "
                    "long as serially",
                    be_format_ns(pair[0]->time.median).text,
                    be_format_ns(pair[2]->time.median).text,
                    be_format_ns(pair[1]->time.median).text,
                    be_format_number(pair[1]->time.median / pair[0]->time.median).text);
    be_judgements judgements;
    be_judge(section->study, &judgements);
    for (size_t i = 0; i < judgements.count; i++)
        present_payoff(section, &judgements.at[i]);
    present_timer(section, &chart);
    be_rows_draw(&chart, section, "", "Two determinants, and what a timer shows");
    be_plot_sweep_time(&judgements, section);
}

const be_experiment be_experiment_two_determinants = {
    .name = "two-determinants",
    .question = "Two determinants, a thread for each: why is that slower, and when would it pay?",
    .items = "matrices",
    .seconds = 4,
    .measure = measure,
    .present = present,
};
