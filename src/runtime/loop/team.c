#include "runtime/loop/team.h"

#include "runtime/hand_over.h"
#include "runtime/machine/sysfs.h"
#include "runtime/pool/internal.h"
#include "runtime/pool/pool.h"
#include "runtime/pool/thread.h"

#include <errno.h>
#include <stdlib.h>

typedef enum stage { UNASKED, COMING, SETTLED } stage;

static struct {
    atomic_uint workers; /* 0 until it is needed */
    _Atomic stage stage;
    _Atomic(be_pool *) pool;
    bool has_maker, unpinned;
    pthread_t maker;
    be_mask cpus_at_load; /* empty unless OpenMP may bind threads */
} team;

/* It is never freed, since other threads may still call loops while the process exits. Only the
 * pages that are touched take memory. */
static alignas(BE_LINE_BYTES) char room[BE_POOL_BYTES(BE_POOL_MAX_THREADS, 8 * sizeof(be_mask))];

/* The caller may be pinned, by OpenMP or a pool, where the process is not. */
static void find_cpus(be_mask *cpus) {
    be_mask more;
    *cpus = team.cpus_at_load;
    if (be_mask_unentered(pthread_self(), &more))
        CPU_OR_S(sizeof more, cpus->sets, cpus->sets, more.sets);
    if (be_mask_of_main(&more))
        CPU_OR_S(sizeof more, cpus->sets, cpus->sets, more.sets);
}

__attribute__((noinline)) static void count_workers(void) {
    const int program_errno = errno;
    const char *own = getenv("BREAKEVEN_THREADS"),
               *threads = own && *own ? own : getenv("OMP_NUM_THREADS");
    const unsigned long asked = threads ? strtoul(threads, NULL, 10) : 0;
    be_mask cpus;
    find_cpus(&cpus);
    const unsigned most = BE_MAX(1, BE_MIN(be_mask_count(&cpus), BE_POOL_MAX_THREADS));
    atomic_compare_exchange_strong(&team.workers, &(unsigned){0},
                                   asked ? (unsigned)BE_MIN(asked, most) : most);
    errno = program_errno;
}

unsigned be_loop_workers(void) {
    if (!team.workers)
        count_workers();
    return team.workers;
}

be_pool *be_loop_pool(void) {
    /* Acquire: it was made before it was stored. */
    be_pool *pool = atomic_load_explicit(&team.pool, memory_order_acquire);
    be_taken_over(&team.pool);
    return pool;
}

/* This thread has the CPUs that the workers are to have. */
static void *make_pool(void *unused) {
    be_machine machine;
    be_mask cpus;
    be_error unread;
    if (be_mask_get(pthread_self(), &cpus) && be_topology_read(&machine.topology, &cpus, "")) {
        be_limits_read(&machine.limits, "");
        machine.topology.online_cpus = machine.topology.cpuset_cpus = machine.topology.cpu_count;
        be_machine_apply_limits(&machine, machine.topology.cpu_count);
        be_pool_options options = BE_POOL_OPTIONS_INIT;
        options.pin = team.unpinned ? BE_PIN_NONE : options.pin;
        options.threads = BE_MIN(be_loop_workers(), machine.usable_cpus);
        if (be_pool_start((be_pool *)room, &machine, &options, NULL, &unread) == BE_OK) {
            be_handing_over(&team.pool);
            atomic_store_explicit(&team.pool, (be_pool *)room, memory_order_release);
        }
        be_machine_free(&machine);
    }
    team.stage = SETTLED;
    return unused;
}

__attribute__((noinline)) static void start_maker(void) {
    const int program_errno = errno;
    be_mask cpus;
    find_cpus(&cpus);
    const char *pin = getenv("BREAKEVEN_PIN");
    team.unpinned = pin && strcmp(pin, be_pin_names[BE_PIN_NONE]) == 0;
    pthread_t maker;
    const bool started =
        be_loop_workers() > 1 && be_thread_start(&maker, &cpus, make_pool, NULL) == 0;
    be_lists_lock();
    if (started)
        team.maker = maker, team.has_maker = true;
    be_lists_unlock();
    if (!started)
        team.stage = SETTLED;
    errno = program_errno;
}

bool be_loop_ask_for_pool(void) {
    if (team.stage == UNASKED &&
        atomic_compare_exchange_strong(&team.stage, &(stage){UNASKED}, COMING))
        start_maker();
    return team.stage != SETTLED;
}

static void forget_parent(void) {
    team.pool = NULL;
    team.stage = UNASKED;
    team.has_maker = false;
}

/* GNU's OpenMP binds the main thread as it is loaded, and only it knows the CPUs from before.
 * Asking it takes the dynamic linker, which is safe here and not later. */
__attribute__((constructor(BE_USERS_OF_FORKS_PRIORITY))) static void load(void) {
    pthread_atfork(NULL, NULL, forget_parent);
    if (be_openmp_binds())
        be_mask_allowed(&team.cpus_at_load);
}

/* The workers must not outlive their code, where that is part of a library that is unloaded. */
__attribute__((destructor(BE_USERS_OF_FORKS_PRIORITY))) static void unload(void) {
    atomic_compare_exchange_strong(&team.stage, &(stage){UNASKED}, SETTLED);
    be_lists_lock();
    const bool has_maker = team.has_maker;
    be_lists_unlock();
    if (has_maker)
        pthread_join(team.maker, NULL);
    be_pool_retire(be_loop_pool());
}
