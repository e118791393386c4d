/* What running an OpenMP region serially would save. */
#ifndef BE_STATS_REGIONS_H
#define BE_STATS_REGIONS_H

#include "probe/table.h"

/* A region's calls in one run, by their length, from the shortest. */
typedef struct be_call_lengths {
    double calls[BE_LENGTH_BINS], ns[BE_LENGTH_BINS];
} be_call_lengths;

double be_lengths_calls(const be_call_lengths *lengths);
double be_lengths_ns(const be_call_lengths *lengths);

typedef struct be_serial_gain {
    double gain_ns;  /* in a run; 0: none */
    double share;    /* of the calls, from the shortest, that would run serially */
    double below_ns; /* the serial length of the longest of those */
} be_serial_gain;

/* The best that an if() clause can do. No call can be followed from run to run, so they are paired
 * by rank: the shortest tenth on one thread is taken to be the shortest tenth on many. */
be_serial_gain be_gain_of_serial(const be_call_lengths *serial, const be_call_lengths *parallel);

#endif
