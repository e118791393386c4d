/* An implementation in a process of its own, with its own copy of the same data. The process is
 * stopped between its turns, so that a runtime that spins for ever disturbs nobody. */
#ifndef BE_EXPERIMENTS_PEERS_SEAT_H
#define BE_EXPERIMENTS_PEERS_SEAT_H

#include "experiments/peers/contest.h"
#include "harness/process/child.h"

#include <sys/types.h>

typedef struct be_seat {
    be_child child;
    int socket;
    bool pinned;
    size_t turns;
    double p99_ns[BE_MAX_SAMPLES], idle_cpus[BE_MAX_SAMPLES]; /* of each; see turn.h */
} be_seat;

/* The process starts to prepare at once. Close the seat in any case. */
be_timed be_seat_open(be_seat *seat, be_rig *rig, const be_contest *contest, const be_impl *impl);

/* Waits until its answer has been checked. Any failure is left in *timed. */
void be_seat_await(be_seat *seat, be_timed *timed);
void be_seat_close(be_seat *seat);

#endif
