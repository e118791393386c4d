/* A cost matters only if the end of the run waits for it. So each thread knows, for each kind of
 * delay, how much sooner it would have got where it is without that kind. A thread that waits for
 * others could have gone on only once all of them had arrived, and takes its figures from that.
 * What the last thread has at the end is the saving along the critical path. */
#ifndef BE_PROBE_CRITICAL_PATH_H
#define BE_PROBE_CRITICAL_PATH_H

#include "probe/process.h"

/* The latest arrival at some point, and the latest that there would be without each delay. */
typedef struct be_meeting {
    be_counter real, without[BE_DELAYS];
} be_meeting;

static inline void be_arrive(be_meeting *meeting, uint64_t now) {
    be_raise(&meeting->real, now);
    for (int delay = 0; delay < BE_DELAYS; delay++)
        be_raise(&meeting->without[delay], now - be_self.delays[delay]);
}

/* After waiting from begin to end. What came after the last arrival is a delay of this kind, and
 * is returned. */
static inline uint64_t be_go_on(const be_meeting *meeting, be_activity kind, uint64_t begin,
                                uint64_t end) {
    const uint64_t met = BE_MIN(end, BE_MAX(begin, be_get(&meeting->real)));
    for (int delay = 0; delay < BE_DELAYS; delay++)
        be_self.delays[delay] = be_since(
            BE_MAX(be_since(be_self.delays[delay], begin), be_get(&meeting->without[delay])), met);
    be_self.delays[kind] += end - met;
    return end - met;
}

#endif
