/* What a profile's entry is for, and finding the entry that is nearest to what is wanted. */
#ifndef BE_RUNTIME_PROFILE_KEY_H
#define BE_RUNTIME_PROFILE_KEY_H

#include "base/file.h"
#include "base/json.h"
#include "runtime/machine/machine.h"
#include "runtime/pattern.h"
#include "runtime/problem.h"

typedef struct be_key {
    const char *workload;
    be_text machine;    /* and allocation */
    be_text parameters; /* "degree=4" */
    be_text presets;    /* of all the workload's parameters; empty if unknown */
    be_text build;      /* of a plug-in; empty if it is built in, or unknown */
    be_text device;     /* "0", or a MIG instance's name */
    be_pattern pattern;
} be_key;

/* The ways in which two keys differ, from the least weighty. */
enum {
    BE_OTHER_INPUT = 1 << 0,
    BE_OTHER_GAP = 1 << 1,
    BE_OTHER_DEVICE = 1 << 2,
    BE_OTHER_BUILD = 1 << 3,
    BE_OTHER_PARAMETERS = 1 << 4,
    BE_OTHER_MACHINE = 1 << 5,
    BE_OTHER_CACHE = 1 << 6, /* nearly every entry has a twin that differs in this alone */
    BE_OTHER_CALLERS = 1 << 7
};

/* Names the machine and the allocation, without starting CUDA. */
be_text be_machine_key(const be_machine *machine);

/* The CUDA device of this number, without starting CUDA. */
be_text be_device_key(int device);

/* It borrows the workload's name from the problem. */
be_key be_key_of(const be_problem *problem, const be_machine *machine, int device,
                 be_pattern pattern);

#endif
