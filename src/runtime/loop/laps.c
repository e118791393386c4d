#include "runtime/loop/laps.h"

/* A shorter lap would mostly show noise. */
static const int64_t shortest_lap_ns = 20000;

/* After so many, the classes that are still missing belong to another part of the program. */
enum { MOST_REPEATS = 64 };

double be_laps_note(be_laps *laps, uint64_t *mark, int64_t end_ns) {
    const bool again = *mark > laps->pass;
    laps->in_use += *mark <= laps->first_pass;
    laps->called += !again;
    laps->repeats = again ? laps->repeats + 1 : 0;
    *mark = laps->pass + 1;
    if (laps->repeats > MOST_REPEATS)
        laps->first_pass = laps->pass, laps->in_use = laps->called;
    if (laps->called < laps->in_use)
        return 0;
    laps->pass++, laps->called = 0;
    const int64_t lap_ns = end_ns - laps->began_ns;
    if (lap_ns < shortest_lap_ns)
        return 0;
    laps->began_ns = end_ns;
    return (double)lap_ns;
}
