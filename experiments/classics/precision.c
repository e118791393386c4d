/* n times 6.1f, added up in several ways. The wrong sums are the subject, so none is an error. */
#include "base/parse.h"
#include "experiments/classics/lab.h"
#include "experiments/classics/sums.h"
#include "experiments/experiment.h"
#include "experiments/solo.h"
#include "kernels/workloads.h"
#include "measure/grid.h"
#include "report/lines.h"
#include "report/palette.h"

#include <stdlib.h>

enum { LOOP, ATOMICS, PAIRWISE, COMPENSATED, DOUBLE, GPU_ATOMICS, METHODS };

static const struct {
    const char *name, *colour;
    float (*sum)(const float *values, uint64_t count);
} methods[METHODS] = {
    {"a float loop", BE_WINE, be_sum_loop},
    {"float atomics over blocks", BE_ROSE, be_sum_atomic_blocks},
    {"pairwise", BE_OLIVE, be_sum_pairwise},
    {"compensated", BE_TEAL, be_sum_compensated},
    {"in double", BE_INDIGO, NULL},
    {"float atomics on the GPU", BE_ROSE, NULL},
};

static const float value = 6.1F;
static const double least_error = 1e-10; /* where the plot puts an exact sum */

typedef struct trial {
    const be_lab *lab;
    const be_task *task;
    float *device; /* the total, then the values */
    int method;
    uint64_t count;
    double sum;
} trial;

static be_status sum_on_gpu(trial *t, be_error *error) {
    const be_lab *lab = t->lab;
    BE_TRY(BE_GPU(lab->gpu, error, fill, t->device, 0, sizeof(float), lab->stream));
    BE_TRY(BE_LAUNCH(lab, error, atomic_sum, t->device + 1, t->count, t->device));
    BE_TRY(BE_GPU(lab->gpu, error, copy_out, &lab->notes->result, t->device, sizeof(float),
                  lab->stream));
    BE_TRY(be_lab_wait(lab, error));
    t->sum = lab->notes->result;
    return BE_OK;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    trial *t = self;
    const be_job *job = &t->task->job;
    while (calls--) {
        if (t->method == GPU_ATOMICS)
            BE_TRY(sum_on_gpu(t, error));
        else if (t->method == DOUBLE)
            t->task->workload->range(&(be_range){
                .job = job, .buffers = job->buffers, .end = t->count, .partial = &t->sum});
        else
            t->sum = methods[t->method].sum(job->buffers[0], t->count);
    }
    return BE_OK;
}

static be_text fact_name(const char *method, uint64_t count) {
    return be_textf("%s of %llu", method, (unsigned long long)count);
}

static be_status race_at(trial common, double budget_ns, be_error *error) {
    const size_t count = common.device ? METHODS : GPU_ATOMICS;
    trial trials[METHODS];
    be_contender contenders[METHODS];
    be_measurement records[METHODS];
    for (size_t i = 0; i < count; i++) {
        trials[i] = common;
        trials[i].method = (int)i;
        /* So much data has left the caches by the time it comes round again. */
        contenders[i] =
            (be_contender){.self = &trials[i], .run = run, .single = common.count >= 10000000};
        records[i] = (be_measurement){.label = methods[i].name, .size = common.count};
    }
    BE_TRY(be_bench_compare(common.lab->bench, contenders, records, count, budget_ns, error));
    /* As text, since results keep only six digits of a number. */
    json_t *sums = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(sums, fact_name(methods[i].name, common.count).text,
                            json_sprintf("%.17g", trials[i].sum));
    return be_bench_facts(common.lab->bench, sums, error);
}

static be_status race_sizes(trial *common, be_error *error) {
    const be_lab *lab = common->lab;
    const be_job *job = &common->task->job;
    if (lab->gpu) {
        BE_TRY(BE_GPU(lab->gpu, error, allocate, (void **)&common->device,
                      (job->size + 1) * sizeof(float)));
        BE_TRY(BE_GPU(lab->gpu, error, copy_in, common->device + 1, job->buffers[0],
                      job->size * sizeof(float), lab->stream));
        BE_TRY(be_lab_wait(lab, error));
    }
    be_list sizes = {0};
    be_list_add_range(&sizes, 10, job->size, BE_STEPS_DECADES);
    for (size_t i = 0; i < sizes.count; i++) {
        common->count = sizes.values[i];
        BE_TRY(race_at(*common, be_bench_left_ns(lab->bench) * be_share_of_rest(&sizes, i) / 4,
                       error));
    }
    return BE_OK;
}

static be_status measure_in(be_lab *lab, be_error *error) {
    be_problem problem = be_problem_of(&be_workload_reduce, lab->bench->seed, lab->bench->isa);
    BE_TRY(be_problem_set(&problem, be_textf("value=%.9g", value).text, error));
    be_solo data;
    trial common = {.lab = lab, .task = &data.task};
    be_status status =
        be_solo_open(&data, lab->bench, &problem, lab->bench->quick ? 10000000 : 100000000,
                     (be_config){.executor = &be_executor_serial}, error);
    if (status == BE_OK)
        status = race_sizes(&common, error);
    if (common.device)
        lab->gpu->api->release(common.device);
    be_solo_close(&data);
    return status;
}

static be_status measure(const be_experiment *self, be_bench *bench, be_error *error) {
    (void)self;
    return be_with_lab(bench, measure_in, error);
}

/* The product of 24 bits and 27 is exact in a double. */
static double exact_sum(uint64_t count) {
    return (double)value * (double)count;
}

static be_text error_text(double error) {
    if (error == 0)
        return be_textf("exact");
    return error >= 1e-4 ? be_textf("off by %s%%", be_format_number(100 * error).text)
                         : be_textf("off by %.1e of it", error);
}

static void present(be_section *section) {
    const be_study *study = section->study;
    be_lines errors = {.x = {.label = "items"},
                       .y = {.label = "relative error (1e-10: that or less)"}};
    be_lines times = {.x = errors.x, .y = {.label = "time for one sum", .unit = BE_UNIT_NS}};
    json_t *rows = be_table(section, "The sums", "method\titems\tsum\terror\ttime");
    BE_EACH_MEASUREMENT(m, study) {
        int method = 0;
        while (method < METHODS && strcmp(methods[method].name, m->label) != 0)
            method++;
        char *end;
        const char *written = be_json_string_at(study->facts, fact_name(m->label, m->size).text);
        const double sum = strtod(written, &end);
        if (method == METHODS || end == written || !m->size || !isfinite(sum))
            continue;
        const double error = fabs(sum - exact_sum(m->size)) / exact_sum(m->size);
        be_lines_add(&errors, m->label, methods[method].colour, (double)m->size,
                     be_exactly(fmax(error, least_error)));
        be_lines_add(&times, m->label, methods[method].colour, (double)m->size, m->time);
        const be_text size = be_format_count((double)m->size), time = be_format_ns(m->time.median);
        be_row(rows, "%s\t%s\t%.16g\t%s\t%s", m->label, size.text, sum, error_text(error).text,
               time.text);
        if (m->size != study->measurements[study->count - 1].size)
            continue;
        if (method == LOOP)
            be_headline(section, "%s times 6.1f is %.16g, but a float loop gives %.16g in %s: %s",
                        size.text, exact_sum(m->size), sum, time.text, error_text(error).text);
        else
            be_remark(section, "%s: %.16g in %s, %s", m->label, sum, time.text,
                      error_text(error).text);
    }
    be_lines_draw(&errors, section, "error", "The error in a sum of n times 6.1f");
    be_lines_draw(&times, section, "time",
                  "The time for that sum, on one thread or with the data on the GPU");
}

const be_experiment be_experiment_precision = {
    .name = "precision",
    .question = "How wrong is a long sum of floats, and what does a right one cost?",
    .seconds = 4,
    .measure = measure,
    .present = present,
};
