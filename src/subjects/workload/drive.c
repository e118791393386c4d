#include "subjects/workload/drive.h"

#include "harness/process/gpu_probe.h"
#include "harness/timing/threads.h"
#include "subjects/workload/guard_bytes.h"
#include "subjects/workload/verify.h"

static bool needs(const be_plan *plan, unsigned trait) {
    return plan->executor->traits & trait;
}

be_status be_drive_admit(be_dataset *data, const be_config *asked, be_config *config,
                         be_error *error) {
    const be_executor *executor = be_executor_of(asked);
    if (executor->pick && !data->problem.tuning)
        return BE_FAIL(error, BE_UNAVAILABLE, "no profile has %s; run 'breakeven tune' on it first",
                       data->problem.workload.name);
    *config =
        executor->pick ? *executor->pick(data->problem.tuning, data->storage.job.size) : *asked;
    BE_TRY(be_plan_admit(&data->storage, config, error));
    if (be_executor_of(config)->first_call && data->has_other_callers)
        return BE_FAIL(error, BE_UNAVAILABLE, "it is a whole process, which has no --callers");
    if (be_executor_of(config)->first_call && (executor->pick || data->storage.rig->gpu.touched))
        return BE_FAIL(error, BE_UNAVAILABLE, "this process has already started CUDA");
    return BE_OK;
}

static be_status open_foreign(be_plan *plan, be_dataset *data, const be_config *config,
                              be_error *error) {
    be_thread_spreader spreader;
    be_thread_spreader_start(&spreader, &data->storage.rig->machine.topology);
    const be_status status = be_plan_open(plan, &data->storage, config, error);
    be_thread_spreader_stop(&spreader);
    if (status == BE_OK)
        be_drive_leave(plan);
    return status;
}

be_status be_drive_open(be_plan *plan, be_dataset *data, const be_config *asked, be_error *error) {
    be_config config;
    *plan = (be_plan){0};
    BE_TRY(be_drive_admit(data, asked, &config, error));
    if (be_config_has(&config, BE_NEEDS_GPU) && !be_executor_of(&config)->first_call)
        BE_TRY(be_gpu_start_or_die(&data->storage.rig->gpu, 1, error));
    BE_TRY(be_config_has(&config, BE_FOREIGN_THREADS)
               ? open_foreign(plan, data, &config, error)
               : be_plan_open(plan, &data->storage, &config, error));
    /* A pool of one only places the caller, as the larger ones do. */
    return !plan->pool && config.threads == 1 && config.pin != BE_PIN_NONE && !data->threaded
               ? be_plan_add_pool(plan, error)
               : BE_OK;
}

/* A workload's own threads start with a call, which must leave no trace in place. */
static be_status start_foreign_threads(be_plan *plan, be_error *error) {
    const bool own = be_dataset_of(plan)->threaded && !needs(plan, BE_NEEDS_GPU);
    const bool alone = !be_dataset_of(plan)->has_other_callers;
    be_thread_spreader spreader;
    if (alone)
        be_thread_spreader_start(&spreader, &plan->storage->rig->machine.topology);
    if (plan->executor->enter)
        plan->executor->enter(plan);
    be_status status = own ? be_drive_restore(plan, error) : BE_OK;
    if (own && status == BE_OK)
        status = be_drive_call(plan, error);
    if (alone)
        be_thread_spreader_stop(&spreader);
    return own && status == BE_OK ? be_drive_restore(plan, error) : status;
}

be_status be_drive_enter(be_plan *plan, be_error *error) {
    be_dataset *data = be_dataset_of(plan);
    if (needs(plan, BE_TAKES_STREAMS))
        BE_TRY(be_dataset_lock(data, be_config_locks(&plan->config), error));
    if (be_config_locks(&plan->config))
        plan->one_off.ns[BE_PHASE_LOCK] = data->lock_ns;
    if (plan->executor->copy_buffers && !data->on_device) {
        BE_TRY(plan->executor->copy_buffers(plan, true, error));
        data->on_device = true;
    }
    if (!data->threaded)
        be_pool_enter(plan->pool);
    be_drive_watch(plan);
    return be_drive_has_foreign_threads(plan) ? start_foreign_threads(plan, error) : BE_OK;
}

static void rest_worker(void *data, uint64_t begin, uint64_t end, unsigned worker) {
    (void)begin, (void)end, (void)worker;
    be_dataset_rest(data);
}

void be_drive_leave(be_plan *plan) {
    be_dataset *data = be_dataset_of(plan);
    be_watch_leave(BE_OK);
    if (data->threaded)
        be_pool_for(plan->pool, 0, plan->config.threads, 0, rest_worker, data);
    be_pool_leave(plan->pool);
    if (plan->executor->leave)
        plan->executor->leave(plan);
    if (be_drive_has_foreign_threads(plan) && !data->has_other_callers)
        be_await_quiet();
}

be_status be_drive_restore(be_plan *plan, be_error *error) {
    if (!be_dataset_of(plan)->originals)
        return BE_OK;
    be_dataset_restore(plan);
    return plan->executor->copy_buffers ? plan->executor->copy_buffers(plan, true, error) : BE_OK;
}

/* The process is a fork, so it has the input already. */
static be_status first_call(void *context, void *reply, be_error *error) {
    be_plan *plan = context;
    be_dataset *data = be_dataset_of(plan);
    data->helpers = NULL; /* threads do not survive a fork */
    BE_TRY(be_dataset_poison(data, error));
    BE_TRY(plan->executor->first_call(plan, reply, error));
    return be_dataset_verify(data, error);
}

be_status be_drive_phases(be_plan *plan, be_phases *phases, be_error *error) {
    if (!plan->executor->first_call)
        return plan->executor->time_phases(plan, phases, error);
    /* The longest kernel cannot be known, so the allowance grows by a second for 100k items. */
    be_child child = {.body = first_call,
                      .context = plan,
                      .reply = phases,
                      .reply_bytes = sizeof *phases,
                      .timeout_ns = BE_MIN(1e4 * (double)plan->storage->job.size, 864e11)};
    BE_TRY(be_gpu_fresh(&plan->storage->rig->gpu, &child, error));
    be_dataset_of(plan)->delivery.deliver = NULL; /* the child has made it */
    return BE_OK;
}

/* Spoils what is the plan's own, and the device copy with its inputs, so that a copy left out is
 * noticed. */
static be_status poison(be_plan *plan, be_error *error) {
    const be_storage *storage = plan->storage;
    const be_gpu *gpu = &storage->rig->gpu;
    const size_t partials_bytes = plan->split.parts * plan->partial_stride;
    memset(plan->partials, BE_POISON, partials_bytes + BE_SLACK_BYTES);
    if (plan->gpu_partials)
        memset(plan->gpu_partials, BE_POISON, partials_bytes);
    if (!needs(plan, BE_NEEDS_GPU))
        return BE_OK;
    if (plan->pool && storage->mirror.staging)
        memset(storage->mirror.staging, BE_POISON,
               BE_MIN(storage->copied_bytes, storage->mirror.staging_bytes));
    be_dataset_of(plan)->on_device = false;
    BE_TRY(BE_GPU(gpu, error, fill, storage->mirror.memory, BE_POISON, storage->device_bytes,
                  gpu->streams[0]));
    return be_gpu_wait(gpu, 1, error);
}

/* What is checked and timed is the call that a plan settles on. */
static be_status settle(be_plan *plan, be_error *error) {
    be_status status = be_drive_enter(plan, error);
    while (status == BE_OK && plan->settling && (status = be_drive_restore(plan, error)) == BE_OK)
        status = be_drive_call(plan, error);
    be_drive_leave(plan);
    return status;
}

be_status be_drive_spoil(be_plan *plan, be_error *error) {
    if (plan->settling)
        BE_TRY(settle(plan, error));
    BE_TRY(be_dataset_poison(be_dataset_of(plan), error));
    return poison(plan, error);
}

be_status be_drive_judge(be_plan *plan, be_error *error) {
    if (plan->executor->copy_buffers)
        BE_TRY(plan->executor->copy_buffers(plan, false, error));
    BE_TRY(be_guard_bytes_check_partials(plan, error));
    return be_dataset_verify(be_dataset_of(plan), error);
}

be_status be_drive_verify(be_plan *plan, be_error *error) {
    if (plan->executor->first_call)
        return be_drive_phases(plan, &(be_phases){0}, error);
    BE_TRY(be_drive_spoil(plan, error));
    BE_TRY(be_drive_enter(plan, error));
    const be_status status = be_drive_call(plan, error);
    be_drive_leave(plan);
    return status == BE_OK ? be_drive_judge(plan, error) : status;
}
