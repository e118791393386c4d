/* A plan for a user's program, which has its storage and its view of the hardware to itself. */
#include "base/parse.h"
#include "runtime/plan.h"
#include "runtime/profile/profile.h"

#include <stdlib.h>

typedef struct own_plan {
    be_plan plan;
    be_storage storage;
    be_problem problem;
    be_rig rig;
} own_plan;

static void close_attempt(own_plan *own) {
    be_plan_close(&own->plan);
    be_storage_close(&own->storage);
}

static be_status attempt(own_plan *own, uint64_t size, const be_config *config, be_error *error) {
    be_storage *storage = &own->storage;
    close_attempt(own);
    own->problem.workers = be_config_workers(config);
    BE_TRY(be_storage_lay_out(storage, &own->rig, &own->problem, size, error));
    if (storage->job.size != size)
        return BE_FAIL(error, BE_INVALID, "%s rounds a size of %llu to %llu; ask for that",
                       storage->workload->name, (unsigned long long)size,
                       (unsigned long long)storage->job.size);
    storage->given_on_device = be_config_is_resident(config);
    BE_TRY(be_storage_open(storage, error));
    return be_plan_open(&own->plan, storage, config, error);
}

static be_status take_share(be_machine *machine, const be_plan_options *options, be_error *error) {
    if (options->callers < 2)
        return BE_OK;
    be_machine whole = *machine;
    const be_status status =
        be_machine_share(&whole, options->caller, options->callers, machine, error);
    be_machine_free(&whole);
    return status;
}

static be_status open_fixed(own_plan *own, uint64_t size, const be_executor *executor,
                            const be_plan_options *options, be_error *error) {
    if (executor->first_call)
        return BE_FAIL(error, BE_INVALID, "'%s' is a whole process, so no program can run it",
                       executor->name);
    be_config config = be_config_for(executor, (be_config){.threads = options->threads,
                                                           .streams = options->streams,
                                                           .pin = options->pin,
                                                           .chunk = options->chunk,
                                                           .memory = options->memory,
                                                           .wait = options->wait,
                                                           .launch = options->launch});
    if (!config.threads || options->callers > 1) {
        BE_TRY(be_machine_load(&own->rig.machine, error));
        BE_TRY(take_share(&own->rig.machine, options, error));
    }
    if (!config.threads)
        config.threads = be_usual_width(executor, own->rig.machine.usable_cpus);
    return attempt(own, size, &config, error);
}

/* Asking for the device starts the driver, so it is done only where the answer can matter. */
static be_status choose_tuning(own_plan *own, const be_plan_options *options,
                               const be_tuning **tuning, be_error *error) {
    const be_tuning *given = options->tuning;
    const be_gpu_api *api = own->rig.gpu.api;
    if (strcmp(given->key.workload, own->problem.workload.name) != 0)
        return BE_FAIL(error, BE_INVALID, "the tuning is for %s, not for %s", given->key.workload,
                       own->problem.workload.name);
    BE_TRY(be_machine_load(&own->rig.machine, error));
    be_key wanted = be_key_of(&own->problem, &own->rig.machine, 0, given->key.pattern);
    wanted.pattern.callers = options->callers;
    int device = 0;
    wanted.device = api && be_tuning_has_gpu(given) && api->current_device(&device) == 0
                        ? be_device_key(device)
                        : given->key.device;
    if (options->cache)
        BE_TRY(be_parse_word(options->cache, be_cache_names, BE_CACHE_STATES, &wanted.pattern.cache,
                             error));
    const be_tuning *nearest = be_tuning_differences(given, &wanted) & ~(unsigned)BE_OTHER_INPUT
                                   ? be_profile_nearest(given->profile, &wanted)
                                   : NULL;
    *tuning = nearest ? nearest : given;
    return be_tuning_suits(*tuning, &wanted, error);
}

static bool asks_for_graph(const be_plan_options *options) {
    return be_launching_of(&(be_config){.launch = options->launch}) == BE_LAUNCH_GRAPH;
}

/* The table's pick, and after it the others by their times, until one can be had. */
static be_status open_tuned(own_plan *own, uint64_t size, const be_plan_options *options,
                            be_error *error) {
    const be_tuning *tuning;
    BE_TRY(choose_tuning(own, options, &tuning, error));
    const bool locked = be_memory_of(&(be_config){.memory = options->memory}) == BE_MEMORY_LOCKED;
    const bool stays_locked = asks_for_graph(options);
    BE_TRY(take_share(&own->rig.machine, options, error));
    bool tried[BE_MAX_CURVES] = {false};
    be_status status = BE_FAIL(error, BE_UNAVAILABLE, "the tuning has no config that can run here");
    for (const be_curve *next = be_tuning_pick(tuning, size); next && status == BE_UNAVAILABLE;
         next = be_tuning_fastest(tuning, size, tried)) {
        tried[next - tuning->curves] = true;
        if (!be_config_locks(&next->config) ||
            (locked && (stays_locked || be_launching_of(&next->config) != BE_LAUNCH_GRAPH)))
            status = attempt(own, size, &next->config, error);
    }
    return status;
}

static be_status check_options(const be_plan_options *options, be_error *error) {
    if (options->threads > BE_POOL_MAX_THREADS || options->streams > BE_MAX_STREAMS)
        return BE_FAIL(error, BE_INVALID, "a plan has at most %d threads and %d streams",
                       BE_POOL_MAX_THREADS, BE_MAX_STREAMS);
    if ((unsigned)options->pin > BE_PIN_NONE)
        return BE_FAIL(error, BE_INVALID, "%u is not a be_pin", (unsigned)options->pin);
    if (options->caller >= BE_MAX(1, options->callers) || options->callers > BE_POOL_MAX_THREADS)
        return BE_FAIL(error, BE_INVALID,
                       "there is no caller %u among %u; they count from 0, and are at most %d",
                       options->caller, options->callers, BE_POOL_MAX_THREADS);
    if (options->wait)
        BE_TRY(be_parse_word(options->wait, be_wait_names, BE_WAITS, &(unsigned){0}, error));
    if (options->launch)
        BE_TRY(
            be_parse_word(options->launch, be_launch_names, BE_LAUNCHINGS, &(unsigned){0}, error));
    return be_parse_word(options->memory, be_memory_names, BE_MEMORY_KINDS, &(unsigned){0}, error);
}

static be_status open_own(own_plan *own, const be_workload *workload, uint64_t size,
                          const be_plan_options *options, be_error *error) {
    be_workload whole;
    BE_TRY(check_options(options, error));
    BE_TRY(be_workload_adopt(workload, &whole, error));
    whole.same_launches &= options->may_record || asks_for_graph(options);
    own->problem = be_problem_of(&whole, 1, be_widest_isa());
    own->problem.state = options->state;
    for (unsigned i = 0; options->params && i < be_param_count(&whole); i++)
        BE_TRY(be_problem_set_value(&own->problem, i, options->params[i], error));
    own->rig.gpu = (be_gpu){.api = be_gpu_calls(), .device = BE_CURRENT_DEVICE};

    const be_executor *executor = options->tuning ? &be_executor_auto : &be_executor_serial;
    if (options->executor)
        BE_TRY(be_executor_parse(options->executor, &executor, error));
    if (executor->pick)
        return options->tuning ? open_tuned(own, size, options, error)
                               : BE_FAIL(error, BE_INVALID, "'%s' needs a tuning", executor->name);
    return options->tuning ? BE_FAIL(error, BE_INVALID, "give an executor or a tuning, not both")
                           : open_fixed(own, size, executor, options, error);
}

be_status be_plan_create(const be_workload *workload, uint64_t size, const be_plan_options *options,
                         be_plan **plan, be_error *error) {
    be_error unread;
    error = error ? error : &unread;
    if (plan)
        *plan = NULL;
    if (!workload || !plan)
        return BE_FAIL(error, BE_INVALID, "the %s is NULL",
                       plan ? "workload" : "place for the plan");
    be_plan_options full = BE_PLAN_OPTIONS_INIT;
    if (options && options->struct_size < offsetof(be_plan_options, memory) + sizeof full.memory)
        return BE_FAIL(error, BE_INVALID, "plan options must start from BE_PLAN_OPTIONS_INIT");
    if (options)
        memcpy(&full, options, BE_MIN(options->struct_size, sizeof full));
    full.memory = full.memory ? full.memory : be_memory_names[BE_MEMORY_PAGEABLE];
    own_plan *own = calloc(1, sizeof *own);
    if (!own)
        return BE_NO_MEMORY(error);
    const be_status status = open_own(own, workload, size, &full, error);
    own->plan.follows = !full.inputs_ready, own->plan.callers_stream = full.stream;
    if (status == BE_OK)
        *plan = &own->plan;
    else
        be_plan_destroy(&own->plan);
    return status;
}

const be_choice *be_plan_config(const be_plan *plan) {
    return plan ? &plan->config : NULL;
}

void be_plan_destroy(be_plan *plan) {
    own_plan *own = (own_plan *)plan;
    if (!own)
        return;
    close_attempt(own);
    be_gpu_stop(&own->rig.gpu);
    be_machine_free(&own->rig.machine);
    free(own);
}
