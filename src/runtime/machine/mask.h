/* Affinity masks. */
#ifndef BE_RUNTIME_MACHINE_MASK_H
#define BE_RUNTIME_MACHINE_MASK_H

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>

/* Room for 8192 CPUs, the most that Linux is built for. */
typedef struct be_mask {
    cpu_set_t sets[8192 / CPU_SETSIZE];
} be_mask;

bool be_mask_get(pthread_t thread, be_mask *mask);
bool be_mask_set(pthread_t thread, const be_mask *mask);
bool be_mask_of_main(be_mask *mask); /* the main thread's */
unsigned be_mask_count(const be_mask *mask);
be_mask be_mask_only(unsigned cpu);

static inline bool be_mask_has(const be_mask *mask, unsigned cpu) {
    return CPU_ISSET_S(cpu, sizeof *mask, mask->sets);
}

/* Whether a variable asks OpenMP runtimes to bind threads. */
bool be_openmp_binds(void);

/* The CPUs that threads made by the calling one may use. That is its mask, unless an OpenMP runtime
 * has bound it to one of its places: then it is all the places. */
bool be_mask_allowed(be_mask *mask);

/* Narrows the thread's mask to one of its CPUs. True only if the kernel then reports just that. */
bool be_bind(pthread_t thread, unsigned cpu);

#endif
