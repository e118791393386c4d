/* Where each of many runs stands against the median of them all. */
#ifndef BE_COMPARE_ROSTER_H
#define BE_COMPARE_ROSTER_H

#include "compare/digest.h"

typedef enum be_aspect {
    BE_SERIAL_TIMES,
    BE_THREAD_TIMES,
    BE_GPU_TIMES,
    BE_BREAK_EVENS,
    BE_ASPECTS
} be_aspect;

typedef struct be_standing {
    double ratios[BE_ASPECTS]; /* the median over its undisturbed rows; 0 if it has none */
    const be_digest *copy_of;  /* the first run with which it shares its very figures, or NULL */
    bool apart;                /* one of its kinds of time lies far from the other runs' */
} be_standing;

/* Fills in a standing for each run. */
be_status be_roster_of(const be_digest *runs, size_t count, be_standing *standings,
                       be_error *error);

#endif
