/* A workload with everything but the size chosen. */
#ifndef BE_RUNTIME_PROBLEM_H
#define BE_RUNTIME_PROBLEM_H

#include "base/text.h"

#include <breakeven/profile.h>
#include <breakeven/workload.h>

typedef struct be_problem {
    be_workload workload; /* with the defaults filled in */
    double params[BE_MAX_PARAMS];
    uint64_t seed;
    be_isa isa;
    unsigned workers;               /* the most threads or streams of any plan for it */
    void *state;                    /* a program's own; in the harness, setup makes it */
    const be_input *input;          /* NULL: the data is generated */
    const be_tuning *tuning;        /* for an executor that needs a profile; may be NULL */
    struct be_shared_state *shared; /* the harness's; may be NULL */
} be_problem;

/* Checks and copies a user's workload. Fields that one from an earlier release lacks are zero. */
be_status be_workload_adopt(const be_workload *given, be_workload *workload, be_error *error);

be_problem be_problem_of(const be_workload *workload, uint64_t seed, be_isa isa);

/* Where a sweep ends unless it is told otherwise. */
uint64_t be_problem_largest(const be_problem *problem);

unsigned be_param_count(const be_workload *workload);

/* Whether the workload has the parameter that "KEY=VALUE" names. */
bool be_problem_takes(const be_problem *problem, const char *setting);

/* What sets it apart from the default problem: "degree=4", or "own input of 5000". */
be_text be_problem_parameters(const be_problem *problem);

/* Applies "KEY=VALUE", or a value to the parameter of this index. */
be_status be_problem_set(be_problem *problem, const char *setting, be_error *error);
be_status be_problem_set_value(be_problem *problem, unsigned index, double value, be_error *error);

#endif
