/* The same work by six timers. Each sample uses one of them, so none is timed by another. */
#ifndef BE_EXPERIMENTS_TIMERS_RECORDS_H
#define BE_EXPERIMENTS_TIMERS_RECORDS_H

#include "experiments/roles.h"

typedef enum be_timer {
    BE_TIMER_CLOCK,
    BE_TIMER_TIME_OF_DAY,
    BE_TIMER_MONOTONIC,
    BE_TIMER_THREAD,
    BE_TIMER_EVENTS, /* from here on they need a GPU */
    BE_TIMER_IN_KERNEL,
    BE_TIMERS
} be_timer;

static const char *const be_timer_names[BE_TIMERS] = {"clock()",         "gettimeofday",
                                                      "CLOCK_MONOTONIC", "thread CPU time",
                                                      "CUDA events",     "in-kernel clock"};

enum { SLEEP, BUSY, FIRST_LAUNCH, NO_SYNCHRONISE, SYNCHRONISE, AVERAGED, WORKS };

static const char *const work_names[WORKS] = {"sleep 2 ms",   "busy threads",
                                              "first launch", "no synchronise",
                                              "synchronised", "mean of 100, warm"};

be_measurer be_measure_timers;
be_presenter be_present_timers;

#endif
