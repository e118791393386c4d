/* A player in a process of its own, with its own copy of the same data. The process is stopped
 * between its turns, so that a runtime that spins for ever disturbs nobody. */
#ifndef BE_PEERS_SEAT_H
#define BE_PEERS_SEAT_H

#include "experiments/peers/contest.h"

#include <sys/types.h>

typedef struct be_seat {
    pid_t pid;
    int socket;
    bool pinned;
} be_seat;

/* The process starts to prepare at once. Close the seat in any case. */
be_contender be_seat_open(be_seat *seat, be_rig *rig, const be_contest *contest,
                          const be_player *player);

/* Waits until its answer has been checked. Any failure is left in the contender. */
void be_seat_await(be_seat *seat, be_contender *contender);
void be_seat_close(const be_seat *seat);

#endif
