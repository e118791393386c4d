/* A time, split by what it was spent on. */
#ifndef BE_RUNTIME_PHASES_H
#define BE_RUNTIME_PHASES_H

typedef enum be_phase {
    BE_PHASE_CREATE,
    BE_PHASE_WAKE,
    BE_PHASE_COMPUTE,
    BE_PHASE_JOIN,
    BE_PHASE_STARTUP,
    BE_PHASE_ALLOCATE,
    BE_PHASE_LOCK,
    BE_PHASE_COPY_IN,
    BE_PHASE_KERNEL,
    BE_PHASE_COPY_OUT,
    BE_PHASE_TOPOLOGY, /* this and the next are never part of a call */
    BE_PHASE_TEARDOWN,
    BE_PHASES
} be_phase;

typedef struct be_phases {
    double ns[BE_PHASES];
} be_phases;

static inline double be_phases_total(const be_phases *phases) {
    double total_ns = 0;
    for (unsigned phase = 0; phase < BE_PHASES; phase++)
        total_ns += phases->ns[phase];
    return total_ns;
}

static inline double be_cuda_ns(const be_phases *one_off) {
    return one_off->ns[BE_PHASE_STARTUP] + one_off->ns[BE_PHASE_TEARDOWN];
}

#endif
