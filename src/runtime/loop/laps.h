/* Finding a program's steps in the stream of its calls. A lap lasts until every class of sizes that
 * is in use has been called, so each has about the same mix of loops, and of the serial code
 * between them. */
#ifndef BE_RUNTIME_LOOP_LAPS_H
#define BE_RUNTIME_LOOP_LAPS_H

#include "base/base.h"

/* It starts as zeros. */
typedef struct be_laps {
    uint64_t pass;       /* over all the classes. A lap is one, or several if they are short */
    uint64_t first_pass; /* a class is in use if it has been called since */
    unsigned in_use, called;
    unsigned repeats; /* calls since the last that was its class's first in this pass */
    int64_t began_ns;
} be_laps;

/* Notes a call that has ended. `mark` belongs to its class, and starts as 0. Returns the length of
 * the lap that it completes, or 0. */
double be_laps_note(be_laps *laps, uint64_t *mark, int64_t end_ns);

#endif
