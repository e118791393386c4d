#include "runtime/machine/mask.h"

#include "base/base.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool be_mask_get(pthread_t thread, be_mask *mask) {
    return pthread_getaffinity_np(thread, sizeof *mask, mask->sets) == 0;
}

bool be_mask_set(pthread_t thread, const be_mask *mask) {
    return pthread_setaffinity_np(thread, sizeof *mask, mask->sets) == 0;
}

bool be_mask_of_main(be_mask *mask) {
    const int program_errno = errno;
    const bool found = sched_getaffinity(getpid(), sizeof *mask, mask->sets) == 0;
    errno = program_errno;
    return found;
}

unsigned be_mask_count(const be_mask *mask) {
    return (unsigned)CPU_COUNT_S(sizeof *mask, mask->sets);
}

be_mask be_mask_only(unsigned cpu) {
    be_mask mask = {0};
    CPU_SET_S(cpu, sizeof mask, mask.sets);
    return mask;
}

static void widen_to_places(void *runtime, be_mask *mask) {
    int (*count_places)(void), (*place_size)(int place);
    void (*place_cpus)(int place, int *cpus);
    *(void **)&count_places = dlsym(runtime, "omp_get_num_places");
    *(void **)&place_size = dlsym(runtime, "omp_get_place_num_procs");
    *(void **)&place_cpus = dlsym(runtime, "omp_get_place_proc_ids");
    if (!count_places || !place_size || !place_cpus)
        return;
    be_mask all = {0};
    bool bound = false;
    for (int place = count_places(); place-- > 0;) {
        const int count = place_size(place);
        int cpus[BE_MAX(1, count)];
        be_mask own = {0};
        place_cpus(place, cpus);
        for (int i = 0; i < count; i++)
            CPU_SET_S((size_t)cpus[i], sizeof own, own.sets);
        bound |= CPU_EQUAL_S(sizeof own, own.sets, mask->sets);
        CPU_OR_S(sizeof all, all.sets, all.sets, own.sets);
    }
    /* Being asked starts LLVM's runtime, which then binds the thread that asked. */
    be_mask_set(pthread_self(), mask);
    if (bound)
        *mask = all;
}

bool be_openmp_binds(void) {
    return getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || getenv("GOMP_CPU_AFFINITY") ||
           getenv("KMP_AFFINITY");
}

bool be_mask_allowed(be_mask *mask) {
    if (!be_mask_get(pthread_self(), mask))
        return false;
    if (!be_openmp_binds())
        return true;
    /* GNU's binds as it is loaded, also where only another library links it. */
    void *gnu = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD);
    widen_to_places(gnu ? gnu : RTLD_DEFAULT, mask);
    if (gnu)
        dlclose(gnu);
    return true;
}

bool be_bind(pthread_t thread, unsigned cpu) {
    be_mask mask;
    if (!be_mask_get(thread, &mask) || !be_mask_has(&mask, cpu))
        return false;
    mask = be_mask_only(cpu);
    return be_mask_set(thread, &mask) && be_mask_get(thread, &mask) && be_mask_count(&mask) == 1 &&
           be_mask_has(&mask, cpu);
}
