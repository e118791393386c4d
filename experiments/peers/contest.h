/* One job, and those who compete to do it. */
#ifndef BE_PEERS_CONTEST_H
#define BE_PEERS_CONTEST_H

#include "measure/bench.h"

enum { BE_MAX_PLAYERS = 8 };

/* One of our configurations, or else a peer. */
typedef struct be_player {
    const char *label;
    double target; /* the speed-up that we aim for over it; 0 marks a candidate of ours */
    be_config config;
    const char *library, *symbol;
    const char *needs;       /* what to install if the library was not built */
    const char *wait_policy; /* OMP_WAIT_POLICY, or NULL */
    bool on_gpu, unchecked;  /* a floor computes no answer */
} be_player;

typedef struct be_contest {
    be_text title;
    be_problem problem;
    uint64_t size;
    unsigned cpus;                     /* everyone is confined to the first so many */
    int64_t gap_ns;                    /* the caller is busy for this long before each call */
    double weight;                     /* in sharing out the budget */
    be_player players[BE_MAX_PLAYERS]; /* ends with a NULL label */
} be_contest;

typedef struct be_contests {
    size_t count;
    be_contest at[48];
} be_contests;

/* Every contest that this machine's CPU count allows. */
be_status be_contests_plan(be_bench *bench, be_contests *list, be_error *error);

#endif
