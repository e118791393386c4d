/* What takes the CPUs away from a measurement: a quota, the hypervisor, and other programs. */
#ifndef BE_HARNESS_TIMING_DISTURBANCE_H
#define BE_HARNESS_TIMING_DISTURBANCE_H

#include "runtime/machine/machine.h"

/* Running totals. Times are over the allowed CPUs together, and the kernel's move in ticks. */
typedef struct be_load {
    int64_t at_ns;
    double throttled_periods, stolen_ns;
    double busy_ns, own_ns; /* everyone's, and that of this process and its ended children */
    double queued_ns;       /* that the calling thread has spent waiting for a CPU */
} be_load;

be_load be_load_read(const be_machine *machine);

/* It starts as zeros. */
typedef struct be_load_monitor {
    be_load last, window;
    be_load theft; /* the last reading at which stolen time had grown */
    int64_t robbed_until_ns;
    bool crowded; /* by the last full window */
    bool ignores_neighbours;
    double own_before_ns; /* the CPU time of the study's earlier processes, and of their parent */
    double queued_before_ns; /* and their callers' waiting */
    const char *cause;       /* of the latest disturbance */
} be_load_monitor;

/* Whether the time since the last reading was disturbed. */
bool be_load_monitor_judge(be_load_monitor *monitor, const be_machine *machine, be_load now);

#endif
