/* Driving an executor: what is the same for all of them. */
#include "runtime/plan.h"

#include "base/clock.h"

#include <stdlib.h>

be_status be_plan_admit(be_storage *storage, const be_config *config, be_error *error) {
    const be_executor *executor = be_executor_of(config);
    if (!executor->name || executor->pick)
        return BE_FAIL(error, BE_UNAVAILABLE, "this build has no executor '%s'", config->executor);
    if (!executor->open)
        return BE_FAIL(error, BE_UNAVAILABLE,
                       "'%s' needs a GPU; link libbreakeven-gpu in place of libbreakeven",
                       executor->name);
    be_plan plan = {.storage = storage, .config = be_config_for(executor, *config)};
    return executor->admit ? executor->admit(&plan, error) : BE_OK;
}

be_status be_plan_open(be_plan *plan, be_storage *storage, const be_config *config,
                       be_error *error) {
    const be_executor *executor = be_executor_of(config);
    *plan =
        (be_plan){.storage = storage,
                  .executor = executor,
                  .buffers = executor->copy_buffers ? plan->device_buffers : storage->job.buffers,
                  .partial_stride = be_round_up(storage->workload->partial_bytes, BE_LINE_BYTES),
                  .config = be_config_for(executor, *config)};
    BE_TRY(be_plan_admit(storage, config, error));
    return executor->open(plan, error);
}

void be_plan_close(be_plan *plan) {
    if (plan->state && plan->executor->close)
        plan->executor->close(plan);
    if (plan->gpu_partials)
        plan->storage->rig->gpu.api->release_host(plan->gpu_partials);
    be_pool_destroy(plan->pool);
    free(plan->split.bounds);
    free(plan->partials);
    free(plan->state);
    *plan = (be_plan){0};
}

/* Only what has changed is stored, so that the workers keep the job in their caches. */
static inline __attribute__((always_inline)) be_status bind(be_plan *plan, void *const *buffers,
                                                            void *result, be_error *error) {
    be_storage *storage = plan->storage;
    for (unsigned rest = storage->given; rest; rest &= rest - 1) {
        const int i = __builtin_ctz(rest);
        void *buffer = buffers ? buffers[i] : NULL;
        if (!buffer && storage->bytes[i])
            return BE_FAIL(error, BE_INVALID, "buffer %d of %s is NULL", i,
                           storage->workload->name);
        if (plan->buffers[i] != buffer)
            plan->buffers[i] = buffer;
    }
    if (!result && storage->workload->merge)
        return BE_FAIL(error, BE_INVALID, "%s needs a result, and it is NULL",
                       storage->workload->name);
    if (storage->job.result != result)
        storage->job.result = result;
    return BE_OK;
}

static inline be_status run(be_plan *plan, void *const *buffers, void *result, be_error *error) {
    if (!plan)
        return BE_FAIL(error, BE_INVALID, "the plan is NULL");
    BE_TRY(bind(plan, buffers, result, error));
    return plan->executor->run(plan, error);
}

/* Apart, so that the usual call needs no stack frame. */
__attribute__((noinline)) static be_status run_unheard(be_plan *plan, void *const *buffers,
                                                       void *result) {
    be_error unread;
    return run(plan, buffers, result, &unread);
}

be_status be_plan_run(be_plan *plan, void *const *buffers, void *result, be_error *error) {
    return error ? run(plan, buffers, result, error) : run_unheard(plan, buffers, result);
}

be_status be_plan_add_pool(be_plan *plan, be_error *error) {
    static const int64_t spins_ns[BE_WAITS] = {[BE_WAIT_DEFAULT] = -1,
                                               [BE_WAIT_SPIN] = INT64_MAX,
                                               [BE_WAIT_SLEEP] = 0,
                                               [BE_WAIT_JOIN] = -1,
                                               [BE_WAIT_YIELD] = 0};
    const be_pool_options options = {.threads = plan->config.threads,
                                     .pin = plan->config.pin,
                                     .spin_ns = spins_ns[be_wait_of(&plan->config)]};
    be_machine *machine = &plan->storage->rig->machine;
    if (!machine->usable_cpus)
        BE_TRY(be_machine_load(machine, error));
    const int64_t start_ns = be_now_ns();
    BE_TRY(be_pool_create_on(machine, &options, &plan->pool, error));
    /* The threads are of use only once each has run. */
    be_pool_for(plan->pool, 0, options.threads, 0, be_pool_nothing, NULL);
    if (options.threads > 1) {
        plan->one_off.ns[BE_PHASE_CREATE] = be_since_ns(start_ns);
        plan->one_off.ns[BE_PHASE_TOPOLOGY] = machine->load_ns;
    }
    be_pool_leave(plan->pool);
    return BE_OK;
}

be_status be_plan_split(be_plan *plan, uint64_t parts, bool finely, be_error *error) {
    const be_job *job = &plan->storage->job;
    if (plan->config.chunk)
        parts = be_ceil_div(job->size, plan->config.chunk);
    BE_TRY(be_split_make(&plan->split, job, parts, error));
    if (finely && !plan->config.chunk)
        BE_TRY(be_split_refine(&plan->split, plan->storage, error));
    if (plan->config.chunk && plan->split.parts && plan->split.parts < parts)
        plan->config.chunk = be_ceil_div(job->size, plan->split.parts);
    plan->partials = aligned_alloc(
        BE_LINE_BYTES, BE_MAX(1, plan->split.parts) * plan->partial_stride + BE_LINE_BYTES);
    return plan->partials ? BE_OK : BE_NO_MEMORY(error);
}
