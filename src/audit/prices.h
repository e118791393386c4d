/* What things cost on this machine, for the estimates that a trace alone cannot give. */
#ifndef BE_AUDIT_PRICES_H
#define BE_AUDIT_PRICES_H

#include "stats/trace.h"
#include "subjects/command/template.h"

/* Each is 0 if the trace has no use for it, or if it could not be measured. */
typedef struct be_prices {
    double thread_ns; /* creating and joining one */
    double pool_ns;   /* an empty call of a pool */
    double region_ns; /* an empty OpenMP region, like the program's longest */
    double fault_ns,
        fault_bytes;         /* one page fault in a block like the program's, and its release */
    double driver_ns;        /* cuInit, which the probe cannot time */
    double exit_ns;          /* ending a process that has a context */
    double copy_ns_per_byte; /* to the GPU from page-locked memory */
    double pin_ns_per_byte;
} be_prices;

/* Each is measured in a new process. */
be_prices be_measure_prices(const be_trace *trace, const be_setting *setting);

#endif
