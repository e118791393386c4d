/* Canny in fresh processes that differ only in which CUDA call they make first. */
#include "base/child.h"
#include "base/clock.h"
#include "exec/mirror.h"
#include "exec/pipeline.h"
#include "exec/verify.h"
#include "experiments/experiment.h"
#include "experiments/laps.h"
#include "experiments/solo.h"
#include "kernels/workloads.h"
#include "report/palette.h"
#include "report/rows.h"

#include <stdlib.h>

enum { MALLOC, EVENT, SET_DEVICE, COMPUTE, EXIT, STEPS, WHOLE = STEPS, KERNEL, LAUNCH, READINGS };
enum { ORDERS = 3 };

static const char *const names[READINGS] = {"cudaMalloc",
                                            "cudaEventCreate",
                                            "cudaSetDevice",
                                            "copies and kernels",
                                            "exit",
                                            "the whole process",
                                            "the kernels alone, by events",
                                            "the launches, with no synchronise"};

static const char *const order_names[ORDERS] = {"cudaMalloc first", "cudaEventCreate first",
                                                "cudaSetDevice first"};

/* Order o starts with call o. */
static int step_of(int order, int position) {
    return position < ORDERS ? (order + position) % ORDERS : position;
}

typedef struct trial {
    be_task *task;
    int order;
    be_laps laps;
} trial;

/* Any call can come first only on device 0, so the others are hidden. */
static void show_only(be_gpu *gpu) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES");
    for (int skipped = 0; visible && skipped < gpu->device; skipped++)
        visible += strcspn(visible, ",") + (strchr(visible, ',') != NULL);
    if (gpu->device)
        setenv("CUDA_VISIBLE_DEVICES", visible ? visible : be_textf("%d", gpu->device).text, 1);
    gpu->device = 0;
}

static be_status make_call(be_task *task, int step, be_error *error) {
    const be_gpu *gpu = &task->rig->gpu;
    void *event;
    if (step == MALLOC)
        return be_mirror_allocate(task, error);
    return step == EVENT ? BE_GPU(gpu, error, event_create, &event, true)
                         : BE_GPU(gpu, error, start_context, gpu->device);
}

static be_status time_warm_kernels(be_runner *runner, double *ns, be_error *error) {
    const be_route kernels = {.steps = BE_STEP_KERNEL};
    be_phases phases = {0};
    BE_TRY(be_pipeline_profile(runner, kernels, &phases, error));
    ns[KERNEL] = phases.ns[BE_PHASE_KERNEL];
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_pipeline_enqueue(runner, &kernels, 1, error));
    ns[LAUNCH] = be_since_ns(start_ns);
    return be_gpu_wait(&runner->task->rig->gpu, 1, error);
}

static be_status in_fresh_process(void *context, void *reply, be_error *error) {
    const trial *t = context;
    be_task *task = t->task;
    double *ns = reply;
    be_runner runner = {.task = task, .config = {.executor = &be_executor_gpu_cold, .streams = 1}};
    task->helpers = NULL; /* threads do not survive a fork */
    show_only(&task->rig->gpu);
    BE_TRY(be_task_poison(task, error));
    int64_t mark_ns = be_now_ns();
    for (int position = 0; position < ORDERS; position++) {
        BE_TRY(make_call(task, step_of(t->order, position), error));
        ns[step_of(t->order, position)] = be_lap_ns(&mark_ns);
    }
    BE_TRY(be_pipeline_open(&runner, 1, error));
    BE_TRY(be_pipeline_run(&runner, &(be_route){.steps = BE_STEP_ALL}, error));
    ns[COMPUTE] = be_lap_ns(&mark_ns);
    BE_TRY(be_task_verify(task, error));
    return time_warm_kernels(&runner, ns, error);
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)calls;
    trial *t = self;
    double ns[READINGS];
    be_child child = {
        .body = in_fresh_process, .context = t, .reply = ns, .reply_bytes = sizeof ns};
    BE_TRY(be_gpu_fresh(&t->task->rig->gpu, &child, error));
    ns[EXIT] = child.exit_ns;
    for (int step = 0; step < STEPS; step++)
        *elapsed_ns += ns[step];
    ns[WHOLE] = *elapsed_ns;
    be_laps_add(&t->laps, ns);
    return BE_OK;
}

static be_status race_orders(be_bench *bench, be_task *task, be_error *error) {
    BE_TRY(be_mirror_admit(task, error));
    const size_t count = be_bench_fresh_rivals(bench, be_bench_left_ns(bench), ORDERS);
    trial trials[ORDERS];
    be_contender contenders[ORDERS];
    for (size_t i = 0; i < count; i++) {
        trials[i] = (trial){
            .task = task, .order = (int)i, .laps = {.names = names, .name_count = READINGS}};
        contenders[i] =
            (be_contender){.self = &trials[i], .run = run, .self_timed = true, .single = true};
    }
    be_bench_progress(bench, "fresh processes");
    be_bench_sample(bench, contenders, count, be_bench_left_ns(bench));
    for (size_t i = 0; i < ORDERS; i++) {
        const be_measurement like = {
            .group = order_names[i], .size = task->job.size, .verified = true};
        BE_TRY(i < count ? be_laps_record(bench, &trials[i].laps, contenders[i], like, error)
                         : be_journal_note(bench->journal, BE_UNAVAILABLE, order_names[i],
                                           BE_TOO_FEW_FRESH, error));
    }
    return BE_OK;
}

/* The CPU's answer meets the slow reference once, and the fresh processes compare theirs with it.
 */
static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    be_problem problem;
    BE_TRY(be_bench_problem(bench, &be_workload_canny, &problem, error));
    be_solo cpu;
    be_status status =
        be_solo_open(&cpu, bench, &problem, bench->quick ? 1000000 : problem.workload.default_size,
                     (be_config){.executor = &be_executor_serial}, error);
    if (status == BE_OK)
        status = race_orders(bench, &cpu.task, error);
    be_solo_close(&cpu);
    return status;
}

static double median_of(const be_section *section, int order, int reading) {
    const be_measurement *m = be_study_find(section->study, order_names[order], names[reading]);
    return m ? m->time.median : 0;
}

static void present_orders(be_section *section) {
    be_rows chart = {
        .x = {.label = "time in a fresh process", .unit = BE_UNIT_NS, .scale = BE_SCALE_LINEAR},
        .note_heading = "the first call"};
    memcpy(chart.kinds, names, STEPS * sizeof *names);
    for (int order = 0; order < ORDERS; order++) {
        const double first_ns = median_of(section, order, order),
                     later_ns = median_of(section, order ? 0 : 1, order);
        if (first_ns == 0)
            continue;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", order_names[order]),
                                           .note = be_format_ns(first_ns)});
        for (int position = 0; position < STEPS; position++)
            be_rows_stack(&chart, (size_t)step_of(order, position),
                          median_of(section, order, step_of(order, position)));
        be_remark(section, "%s takes %s as the first CUDA call%s%s%s", names[order],
                  be_format_ns(first_ns).text, later_ns > 0 ? ", and " : "",
                  later_ns > 0 ? be_format_ns(later_ns).text : "",
                  later_ns > 0 ? " as a later one" : "");
    }
    be_rows_draw(&chart, section, "order",
                 "Canny in a fresh process, by which CUDA call comes first");
}

static void present(be_section *section) {
    static const int shown[] = {WHOLE, COMPUTE, KERNEL, LAUNCH};
    be_rows chart = {.x = {.label = "time", .unit = BE_UNIT_NS}};
    for (size_t i = 0; i < BE_COUNT(shown); i++) {
        const be_measurement *m = be_study_find(section->study, order_names[0], names[shown[i]]);
        if (!m)
            return;
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", m->label),
                                           .note = be_format_ns(m->time.median),
                                           .colour = shown[i] == LAUNCH ? BE_WINE : BE_INDIGO,
                                           .value = m->time});
    }
    const be_text subject = be_textf(
        "Canny on %s pixels", be_format_count((double)section->study->measurements->size).text);
    be_rows_draw(&chart, section, "", be_textf("%s, by what the timer covers", subject.text).text);
    be_headline(
        section, "%s takes %s as a whole process, %s with its copies, and %s for the kernels alone",
        subject.text, chart.rows[0].note.text, chart.rows[1].note.text, chart.rows[2].note.text);
    be_remark(section, "a host timer around the launches, with no synchronise, shows %s",
              chart.rows[3].note.text);
    present_orders(section);
    be_remark(section, "ending the process, and CUDA with it, takes %s",
              be_format_ns(median_of(section, 0, EXIT)).text);
}

const be_experiment be_experiment_first_call = {
    .name = "first-call",
    .question = "How long does Canny take on the GPU, and which call pays for starting CUDA?",
    .items = "pixels",
    .seconds = 12,
    .needs_gpu = true,
    .measure = measure,
    .present = present,
};
