/* One job, and those who compete to do it. */
#ifndef BE_EXPERIMENTS_PEERS_CONTEST_H
#define BE_EXPERIMENTS_PEERS_CONTEST_H

#include "harness/bench.h"

enum { BE_MAX_IMPLS = 9, BE_NO_TARGET = -1 };

/* One of our configs, or else a peer. */
typedef struct be_impl {
    const char *label;
    double target;       /* the speed-up that we aim for over it; 0 marks a config of ours */
    double allowance_ns; /* added to its time first */
    be_config config;
    bool direct; /* the workload's range function, called with no executor */
    const char *library,
        *symbol;             /* a library without a symbol is loaded for the config to run on */
    const char *needs;       /* what to install if the library was not built */
    const char *wait_policy; /* OMP_WAIT_POLICY, or NULL */
    bool on_gpu, unchecked;  /* a floor computes no answer */
    bool left_alone;         /* by the contest's busy process */
} be_impl;

typedef struct be_contest {
    be_text title;
    be_problem problem;
    uint64_t size;
    unsigned cpus;    /* everyone is confined to the first so many */
    int64_t gap_ns;   /* the caller is busy for this long before each call */
    unsigned callers; /* threads that call at once, each on its own data; 0: one */
    double weight;    /* in sharing out the budget */

    /* Each call is timed alone, and ours leaves its caller unpinned. See turn.h. */
    bool as_a_program;
    unsigned turn_calls;
    bool irregular;     /* the gaps vary at random */
    bool sleeps;        /* the caller does, in the gaps. Otherwise it computes */
    unsigned busy_cpu;  /* 1 + the place of the CPU that another process keeps busy; 0: none */
    double idle_target; /* the most of a gap that our workers may spin through; 0: any */

    be_impl impls[BE_MAX_IMPLS]; /* ends with a NULL label */
} be_contest;

typedef struct be_contests {
    size_t count;
    be_contest at[64];
} be_contests;

/* Every contest that this machine's CPU count allows. */
be_status be_contests_plan(be_bench *bench, be_contests *list, be_error *error);
be_status be_schedule_plan(be_bench *bench, be_contests *list, be_error *error);

be_status be_feeding_plan(be_bench *bench, be_contests *list, be_error *error);

/* A size of 0 is the workload's own. */
be_contest *be_contest_add(be_contests *list, const be_bench *bench, be_text title,
                           const be_workload *workload, uint64_t size, unsigned cpus);
void be_contest_enter(be_contest *contest, be_impl impl);

be_impl be_rival(const char *label, be_config config, double target);
be_impl be_library_peer(const char *label, const char *library, const char *symbol,
                        const char *needs, double target);
be_impl be_gpu_peer(const char *label, const char *library, const char *symbol, double target);
/* Without a symbol it is our executor for that runtime, and with one a loop under its pragma. */
be_impl be_openmp_peer(bool llvm, const char *wait_policy, unsigned threads, const char *symbol,
                       double target);

#endif
