/* Has a study measured by one new process after another. Each is this command line again. */
#ifndef BE_HARNESS_PROCESS_REPLICATE_H
#define BE_HARNESS_PROCESS_REPLICATE_H

#include "harness/process/order.h"

typedef struct be_replication {
    be_order *order;
    be_journal *journal; /* whose last study it is */
    be_gpu *gpu;
    char *const *words; /* of the command line, after the program's name; ends with NULL */
    int input_file;     /* that the processes inherit; 0: none */
    unsigned count;     /* of processes, unless they ask for more or fewer */
    double budget_ns, callback_ns;
    bool cpu_only;       /* its processes are not told of a GPU */
    bool searches;       /* they choose their own samples, and make their own forecast */
    bool outlives_crash; /* after one, the others go on with what came before it */
    void (*foresee)(be_order *order, double needed_ns);

    bool died;        /* out: a process did not return */
    int interruption; /* out: the signal that ended it, which the caller has yet to raise */
} be_replication;

/* However a process ends, what it finished is kept and its failure is journalled. This process has
 * still not used CUDA afterwards. Fails only if the journal does. */
be_status be_replicate(be_replication *study, be_error *error);

#endif
