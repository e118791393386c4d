#include "base/parse.h"
#include "experiments/lab/lab.h"
#include "experiments/precision/records.h"
#include "experiments/precision/sums.h"
#include "kernels/workloads.h"
#include "subjects/workload/solo.h"

#include <stdalign.h>

static float (*const float_sums[DOUBLE])(const float *values, uint64_t count) = {
    be_sum_loop, be_sum_atomic_blocks, be_sum_pairwise, be_sum_compensated};

typedef struct on_device {
    char workspace[BE_WORKSPACE_BYTES];
    float total;
    alignas(256) float values[];
} on_device;

typedef struct trial {
    const be_lab *lab;
    const be_dataset *data;
    struct on_device *device;
    int method;
    uint64_t count;
    double sum;
} trial;

static be_status sum_by_gpu_atomics(trial *t, be_error *error) {
    const be_lab *lab = t->lab;
    float *total = &t->device->total;
    BE_TRY(BE_GPU(lab->gpu, error, fill, total, 0, sizeof *total, lab->stream));
    BE_TRY(BE_LAUNCH(lab, error, atomic_sum, t->device->values, t->count, total));
    BE_TRY(
        BE_GPU(lab->gpu, error, copy_out, &lab->notes->result, total, sizeof *total, lab->stream));
    BE_TRY(be_lab_wait(lab, error));
    t->sum = lab->notes->result;
    return BE_OK;
}

/* The kernel of the workload itself. */
static be_status sum_in_double_on_gpu(trial *t, be_error *error) {
    const be_lab *lab = t->lab;
    const be_range range = {.job = &t->data->storage.job,
                            .buffers = (void *[]){t->device->values},
                            .end = t->count,
                            .partial = &lab->notes->sum,
                            .stream = lab->stream,
                            .workspace = t->device->workspace};
    BE_TRY(be_gpu_check(lab->gpu, t->data->storage.workload->enqueue(&range), "launch", error));
    BE_TRY(be_lab_wait(lab, error));
    t->sum = lab->notes->sum;
    return BE_OK;
}

static be_status run(void *self, uint64_t calls, double *elapsed_ns, be_error *error) {
    (void)elapsed_ns;
    trial *t = self;
    const be_job *job = &t->data->storage.job;
    while (calls--) {
        if (t->method == GPU_ATOMICS)
            BE_TRY(sum_by_gpu_atomics(t, error));
        else if (t->method == GPU_DOUBLE)
            BE_TRY(sum_in_double_on_gpu(t, error));
        else if (t->method == DOUBLE)
            t->data->storage.workload->range(&(be_range){
                .job = job, .buffers = job->buffers, .end = t->count, .partial = &t->sum});
        else
            t->sum = float_sums[t->method](job->buffers[0], t->count);
    }
    return BE_OK;
}

static be_status race_at(trial common, double budget_ns, be_error *error) {
    const size_t count = common.device ? METHODS : GPU_ATOMICS;
    trial trials[METHODS];
    be_timed timed[METHODS];
    be_measurement records[METHODS];
    for (size_t i = 0; i < count; i++) {
        trials[i] = common;
        trials[i].method = (int)i;
        /* So much data has left the caches by the time it comes round again. The GPU needs a
         * warm-up, as it has idled through the CPU's turns. */
        timed[i] = (be_timed){
            .self = &trials[i], .run = run, .single = common.count >= 10000000 && i < GPU_ATOMICS};
        records[i] = (be_measurement){.label = method_names[i], .size = common.count};
    }
    BE_TRY(be_bench_compare(common.lab->bench, timed, records, count, budget_ns, error));
    /* As text, since results keep only six digits of a number. */
    json_t *sums = json_object();
    for (size_t i = 0; i < count; i++)
        json_object_set_new(sums, fact_name(method_names[i], common.count).text,
                            json_sprintf("%.17g", trials[i].sum));
    return be_bench_facts(common.lab->bench, sums, error);
}

static be_status race_sizes(trial *common, be_error *error) {
    const be_lab *lab = common->lab;
    const be_job *job = &common->data->storage.job;
    if (lab->gpu) {
        BE_TRY(BE_GPU(lab->gpu, error, allocate, (void **)&common->device,
                      sizeof(on_device) + job->size * sizeof(float)));
        BE_TRY(BE_GPU(lab->gpu, error, fill, common->device, 0, sizeof(on_device), lab->stream));
        BE_TRY(BE_GPU(lab->gpu, error, copy_in, common->device->values, job->buffers[0],
                      job->size * sizeof(float), lab->stream));
        BE_TRY(be_lab_wait(lab, error));
    }
    be_list sizes = {0};
    be_list_add_range(&sizes, 10, job->size, BE_STEPS_DECADES);
    for (size_t i = 0; i < sizes.count; i++) {
        common->count = sizes.values[i];
        BE_TRY(race_at(*common, be_bench_share_ns(lab->bench, &sizes, i) / 4, error));
    }
    return BE_OK;
}

static be_status measure_in(be_lab *lab, be_error *error) {
    be_problem problem = be_problem_of(&be_workload_reduce, lab->bench->seed, lab->bench->isa);
    BE_TRY(be_problem_set(&problem, be_textf("value=%.9g", value).text, error));
    be_solo data;
    trial common = {.lab = lab, .data = &data.data};
    be_status status =
        be_solo_open(&data, lab->bench->rig, &problem, lab->bench->quick ? 10000000 : 100000000,
                     BE_CONFIG(&be_executor_serial, 0), error);
    if (status == BE_OK)
        status = race_sizes(&common, error);
    if (common.device)
        lab->gpu->api->release(common.device);
    be_solo_close(&data);
    return status;
}

be_status be_measure_precision(be_bench *bench, be_error *error) {
    return be_with_lab(bench, measure_in, error);
}
