#include "subjects/workload/configs.h"

#include "runtime/profile/tuning.h"

typedef struct planner {
    const be_machine *machine;
    const be_selection *selection;
    be_list threads;
    be_configs *configs;
    bool full;
} planner;

static void add(planner *p, const be_executor *executor, be_config settings) {
    p->full |= !be_configs_add(p->configs, be_config_for(executor, settings));
}

static be_list streams_of(const planner *p, const be_executor *executor) {
    if (executor->traits & BE_TAKES_STREAMS && p->selection->streams.count)
        return p->selection->streams;
    be_list streams = {1, {executor->streams[0]}};
    if (executor->streams[1] && p->selection->tuned)
        be_list_add_range(&streams, executor->streams[0], executor->streams[1], BE_STEPS_DOUBLING);
    else if (executor->streams[1])
        be_list_add(&streams, executor->streams[1]);
    return streams;
}

/* The usual counts up to what its environment asks for, if that asks for any. */
static be_list threads_of(const planner *p, const be_executor *executor) {
    const unsigned widest = be_usual_width(executor, p->machine->usable_cpus);
    if (p->selection->threads.count && executor->traits & BE_TAKES_THREADS)
        return p->threads;
    if (executor->traits & BE_WIDEST_ONLY || !(executor->traits & BE_TAKES_THREADS))
        return (be_list){1, {p->threads.values[p->threads.count - 1]}};
    be_list threads = {0};
    be_list_add_range(&threads, BE_MIN(2, widest), widest, BE_STEPS_DOUBLING);
    const be_list all = threads;
    if (p->selection->sparse)
        threads.count = 0;
    for (size_t i = (all.count - 1) % 2; p->selection->sparse && i < all.count; i += 2)
        be_list_add(&threads, all.values[i]);
    return threads;
}

static void add_executor(planner *p, const be_executor *executor) {
    const be_selection *selection = p->selection;
    const be_list threads = threads_of(p, executor), streams = streams_of(p, executor);
    be_config config = {.pin = selection->pin,
                        .memory = selection->memory,
                        .chunk = selection->chunk,
                        .wait = selection->wait,
                        .launch = selection->launch};
    for (size_t i = 0; i < threads.count; i++) {
        config.threads = (unsigned)threads.values[i];
        for (size_t k = 0; k < streams.count; k++) {
            config.streams = (unsigned)streams.values[k];
            add(p, executor, config);
        }
    }
    /* Page-locked memory shows the GPU at its best, but pageable is what most programs have. */
    config.memory = be_memory_names[BE_MEMORY_PAGEABLE];
    for (size_t k = selection->tuned ? 0 : streams.count - 1;
         executor->pageable == BE_MEMORY_PAGEABLE && !selection->memory && k < streams.count; k++) {
        config.streams = (unsigned)streams.values[k];
        add(p, executor, config);
    }
}

be_list be_usual_threads(const be_machine *machine) {
    be_list threads = {0};
    be_list_add_range(&threads, BE_MIN(2, machine->usable_cpus), machine->usable_cpus,
                      BE_STEPS_DOUBLING);
    return threads;
}

/* Whether it is raced without being named. */
static bool is_usual(const planner *p, const be_problem *problem, const be_executor *executor) {
    const be_selection *selection = p->selection;
    if ((selection->admits && !selection->admits(executor)) ||
        (executor->first_call && selection->callers) || (executor->pick && !problem->tuning))
        return false;
    /* A tuning has what a profile may pick, and what it advises on. */
    return !selection->tuned ||
           ((be_is_offered(executor) || executor->copy_buffers || executor->schedule) &&
            (p->threads.values[p->threads.count - 1] > 1 ||
             !(executor->traits & BE_TAKES_THREADS)));
}

be_status be_configs_list(const be_machine *machine, const be_problem *problem,
                          const be_selection *selection, be_configs *configs, be_error *error) {
    /* A caller with one CPU still tries two threads, to show what that costs. */
    be_machine share = *machine;
    share.usable_cpus = BE_MAX(BE_MIN(2, machine->usable_cpus),
                               machine->usable_cpus / BE_MAX(1, selection->callers));
    planner p = {.machine = &share,
                 .selection = selection,
                 .threads =
                     selection->threads.count ? selection->threads : be_usual_threads(&share),
                 .configs = configs};
    *configs = (be_configs){0};
    add_executor(&p, be_executors[0]);
    for (const be_executor *const *row = be_executors + 1; !selection->executor_count && *row;
         row++)
        if (is_usual(&p, problem, *row))
            add_executor(&p, *row);
    for (size_t i = 0, baselines = 0; i < selection->executor_count; i++)
        if (selection->executors[i] != be_executors[0] || baselines++)
            add_executor(&p, selection->executors[i]);
    const unsigned most = selection->tuned ? BE_MAX_CURVES : BE_MAX_CONFIGS;
    if (p.full || configs->count > most)
        return BE_FAIL(error, BE_INVALID,
                       "at most %u configs can be raced; shorten --threads or --streams", most);
    return BE_OK;
}

/* A lone caller gains no time by giving up its CPU, and its plan finds its own shortcut. Among
 * many, the shortcut that is fastest for one may be slower for all than plain launches. */
void be_configs_vary_calls(const be_workload *workload, be_pattern pattern, const be_config *plain,
                           be_configs *variants) {
    const unsigned tunes = be_executor_of(plain)->tunes;
    const bool shared = pattern.callers > 1 && plain->streams == 1;
    be_config config = *plain;
    config.launch = be_launch_names[BE_LAUNCH_GRAPH];
    if (tunes & BE_TAKES_LAUNCH && workload->same_launches && be_config_locks(plain))
        be_configs_add(variants, config);
    config.launch = be_launch_names[BE_LAUNCH_PLAIN];
    if (shared && be_config_has(plain, BE_TAKES_LAUNCH))
        be_configs_add(variants, config);
    config = *plain;
    for (int sleeps = 0; sleeps < 2 && tunes & BE_TAKES_WAIT && shared; sleeps++) {
        config.wait = be_wait_names[sleeps ? BE_WAIT_SLEEP : BE_WAIT_YIELD];
        be_configs_add(variants, config);
    }
}

/* Chunks are powers of one number, so that neighbouring sizes have most of theirs in common. A
 * GPU's cost CUDA calls, so it gets only a few large ones. */
void be_configs_vary(const be_machine *machine, const be_config *plain, uint64_t size,
                     be_variety variety, be_configs *variants) {
    const be_topology *topology = &machine->topology;
    const unsigned tunes = variety == BE_NO_VARIANTS ? 0 : be_executor_of(plain)->tunes;
    const bool wide = variety == BE_WIDE_VARIANTS;
    *variants = (be_configs){0};
    be_config config = *plain;
    config.pin = BE_PIN_NONE;
    if (tunes & BE_TAKES_PLACEMENT)
        be_configs_add(variants, config);
    /* On one node, or on every CPU, scattering is the same as compact. */
    config.pin = BE_PIN_SCATTER;
    if (tunes & BE_TAKES_PLACEMENT && topology->nodes > 1 && plain->threads < topology->cpu_count)
        be_configs_add(variants, config);
    const uint64_t lanes = plain->streams ? plain->streams : plain->threads,
                   most_each = (plain->streams ? UINT64_C(16) : UINT64_C(64)) * (wide ? 2 : 1);
    config = *plain;
    for (config.chunk = plain->streams ? 1 << 16 : 1;
         tunes & BE_TAKES_CHUNK && lanes > 1 && 2 * lanes * config.chunk <= size;
         config.chunk *= wide ? 2 : 4)
        if (size / config.chunk < BE_MIN(most_each * lanes, BE_MAX_PARTS))
            be_configs_add(variants, config);
}
