/* Six timers behind one interface. */
#ifndef BE_CLASSICS_STOPWATCH_H
#define BE_CLASSICS_STOPWATCH_H

#include "experiments/classics/lab.h"

typedef enum be_timer {
    BE_TIMER_CLOCK,
    BE_TIMER_TIME_OF_DAY,
    BE_TIMER_MONOTONIC,
    BE_TIMER_THREAD,
    BE_TIMER_EVENTS, /* from here on they need a GPU */
    BE_TIMER_IN_KERNEL,
    BE_TIMERS
} be_timer;

extern const char *const be_timer_names[BE_TIMERS];

typedef struct be_stopwatch {
    const be_lab *lab;
    be_timer timer;
    int64_t start_ns;
} be_stopwatch;

be_status be_stopwatch_start(be_stopwatch *watch, be_error *error);

/* The GPU's timers wait for its stream. The in-kernel clock gives what the last kernel noted. */
be_status be_stopwatch_stop(const be_stopwatch *watch, double *elapsed_ns, be_error *error);

/* The smallest step that the timer is seen to take, or 0 if it took none, and what a read costs. */
be_status be_timer_probe(const be_lab *lab, be_timer timer, double *step_ns, double *read_ns,
                         be_error *error);

#endif
