/* What can the host do while a kernel runs, and what does each way of waiting cost? */
#include "analysis/pairs.h"
#include "base/clock.h"
#include "experiments/classics/lab.h"
#include "experiments/experiment.h"
#include "experiments/solo.h"
#include "kernels/workloads.h"
#include "report/palette.h"
#include "report/rows.h"

enum { KERNEL_NS = 2000000, BATCH = 500 };
enum { KERNEL_ALONE, HOST_ALONE, IN_TURN, AT_ONCE, PLANS };
enum { WAITS = BE_GPU_BLOCK + 1 };

static const char *const plan_names[PLANS] = {"the kernel alone", "the host's work alone",
                                              "synchronise, then work", "work, then synchronise"};
static const char *const wait_names[WAITS] = {
    [BE_GPU_SPIN] = "spinning", [BE_GPU_YIELD] = "yielding", [BE_GPU_BLOCK] = "blocking"};
static const char plan_group[] = "work", wait_group[] = "wait";

typedef struct trial {
    const be_lab *lab;
    int way;
    be_task *task;
    uint64_t batches; /* of determinants, that take about as long as the kernel */
} trial;

static be_status launch(const be_lab *lab, be_error *error) {
    return BE_LAUNCH(lab, error, loop_for, KERNEL_NS, lab->notes);
}

/* Counts the turns of a loop that polls an event, with a batch of work in each if there is a task.
 */
static be_status count_polls(const be_lab *lab, be_task *task, double *median, be_error *error) {
    double counts[9] = {0};
    for (size_t i = 0; i < BE_COUNT(counts); i++) {
        BE_TRY(launch(lab, error));
        BE_TRY(BE_GPU(lab->gpu, error, event_record, lab->events[0], lab->stream));
        for (bool reached = false; !reached; counts[i]++) {
            if (task)
                be_run_whole(task);
            BE_TRY(BE_GPU(lab->gpu, error, event_query, lab->events[0], &reached));
        }
    }
    *median = be_median(counts, BE_COUNT(counts)).median;
    return BE_OK;
}

static be_status run_plan(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    const trial *t = self;
    while (calls--) {
        if (t->way != HOST_ALONE)
            BE_TRY(launch(t->lab, error));
        if (t->way == IN_TURN)
            BE_TRY(be_lab_wait(t->lab, error));
        for (uint64_t i = 0; t->way != KERNEL_ALONE && i < t->batches; i++)
            be_run_whole(t->task);
        BE_TRY(be_lab_wait(t->lab, error));
    }
    return BE_OK;
}

static uint64_t batches_in_a_kernel(be_task *task) {
    double counts[9] = {0};
    for (size_t i = 0; i < BE_COUNT(counts); i++)
        for (const int64_t start_ns = be_now_ns(); be_since_ns(start_ns) < KERNEL_NS; counts[i]++)
            be_run_whole(task);
    return (uint64_t)be_median(counts, BE_COUNT(counts)).median;
}

static be_status measure_plans(const be_lab *lab, be_task *task, be_error *error) {
    double polls, batches;
    BE_TRY(count_polls(lab, NULL, &polls, error));
    BE_TRY(count_polls(lab, task, &batches, error));
    BE_TRY(be_bench_facts(
        lab->bench, json_pack("{sf sf}", "polls", polls, "determinants", batches * BATCH), error));
    const uint64_t fitting = batches_in_a_kernel(task);
    trial trials[PLANS];
    be_contender contenders[PLANS];
    be_measurement records[PLANS];
    for (int plan = 0; plan < PLANS; plan++) {
        trials[plan] = (trial){.lab = lab, .way = plan, .task = task, .batches = fitting};
        contenders[plan] = (be_contender){.self = &trials[plan], .run = run_plan};
        records[plan] = (be_measurement){.group = plan_group, .label = plan_names[plan]};
    }
    return be_bench_compare(lab->bench, contenders, records, PLANS,
                            be_bench_left_ns(lab->bench) / 2, error);
}

static be_status choose_wait(void *self, be_error *error) {
    const trial *t = self;
    return BE_GPU(t->lab->gpu, error, set_waiting, (be_gpu_waiting)t->way);
}

/* The latency is what the launch and the wait add to the kernel's time by its own clock. */
static be_status run_wait(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    const be_lab *lab = ((const trial *)self)->lab;
    while (calls--) {
        const int64_t start_ns = be_now_ns();
        BE_TRY(launch(lab, error));
        BE_TRY(be_lab_wait(lab, error));
        *elapsed_ns += fmax(1, be_since_ns(start_ns) - (double)lab->notes->elapsed_ns);
    }
    return BE_OK;
}

static int64_t process_cpu_ns(void *self) {
    (void)self;
    return be_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

static be_status measure_in(be_lab *lab, be_error *error) {
    be_bench *bench = lab->bench;
    const be_problem problem = be_problem_of(&be_workload_determinant, bench->seed, bench->isa);
    be_solo host;
    be_status status = be_solo_open(&host, bench, &problem, BATCH,
                                    (be_config){.executor = &be_executor_serial}, error);
    if (status == BE_OK)
        status = measure_plans(lab, &host.task, error);
    be_solo_close(&host);
    BE_TRY(status);
    trial trials[WAITS];
    be_contender contenders[WAITS];
    be_measurement records[WAITS];
    for (int wait = 0; wait < WAITS; wait++) {
        trials[wait] = (trial){.lab = lab, .way = wait};
        contenders[wait] = (be_contender){.self = &trials[wait],
                                          .enter = choose_wait,
                                          .run = run_wait,
                                          .cpu_ns = process_cpu_ns,
                                          .self_timed = true};
        records[wait] = (be_measurement){.group = wait_group, .label = wait_names[wait]};
    }
    return be_bench_compare(bench, contenders, records, WAITS, be_bench_left_ns(bench), error);
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    return be_with_lab(bench, measure_in, error);
}

static void present_plans(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR}};
    const be_measurement *found[PLANS];
    for (int plan = 0; plan < PLANS; plan++) {
        const be_measurement *m = found[plan] =
            be_study_find(section->study, plan_group, plan_names[plan]);
        if (!m)
            return;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = plan == IN_TURN   ? BE_WINE
                                                     : plan == AT_ONCE ? BE_INDIGO
                                                                       : BE_GREY,
                                           .value = m->time});
    }
    be_rows_draw(&chart, section, "work", "A kernel of 2 ms, and work for the host");
    const bool gains = be_ratio_side(be_duel_of(found[IN_TURN], found[AT_ONCE]).ratio) > 0;
    be_remark(section,
              "the kernel and the host's work take %s one after the other, and %s if the host "
              "works before it synchronises%s",
              chart.rows[IN_TURN].note.text, chart.rows[AT_ONCE].note.text,
              gains ? "" : ", which is no clear gain here");
}

static void present_waits(be_section *section) {
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    for (int wait = 0; wait < WAITS; wait++) {
        const be_measurement *m = be_study_find(section->study, wait_group, wait_names[wait]);
        if (!m)
            continue;
        const double cpu_ns = fmax(1, be_cpu_ns(m));
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: latency", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = BE_INDIGO,
                                           .value = m->time});
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s: CPU time", m->label),
                                           .note = be_format_ns(cpu_ns),
                                           .colour = BE_WINE,
                                           .value = be_exactly(cpu_ns)});
        be_remark(section, "launching and %s adds %s to the kernel, and uses %s of CPU time",
                  m->label, be_format_ns(m->time.median).text, be_format_ns(cpu_ns).text);
    }
    be_rows_draw(&chart, section, "waits", "Three ways to wait for a kernel of 2 ms");
}

static void present(be_section *section) {
    const json_t *facts = section->study->facts;
    if (json_object_get(facts, "polls"))
        be_headline(section,
                    "during a kernel of 2 ms the host can poll an event %s times, or compute %s "
                    "determinants",
                    be_format_count(be_json_number_at(facts, "polls")).text,
                    be_format_count(be_json_number_at(facts, "determinants")).text);
    present_plans(section);
    present_waits(section);
}

const be_experiment be_experiment_overlap = {
    .name = "overlap",
    .question = "What can the host do while a kernel runs, and what does each way of waiting cost?",
    .seconds = 2,
    .needs_gpu = true,
    .measure = measure,
    .present = present,
};
