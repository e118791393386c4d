/* What running an OpenMP region serially would save. */
#ifndef BE_STATS_REGIONS_H
#define BE_STATS_REGIONS_H

#include "stats/trace.h"

/* A region's calls in one run, by their length, from the shortest. */
typedef struct be_call_lengths {
    double calls[BE_LENGTH_BINS], ns[BE_LENGTH_BINS];
} be_call_lengths;

double be_lengths_calls(const be_call_lengths *lengths);
double be_lengths_ns(const be_call_lengths *lengths);

/* A region in one run. Of processes that run it side by side, it has the mean. */
typedef struct be_region {
    be_call_lengths lengths;
    double calls;         /* those within others too, which have no length of their own */
    double streaks;       /* calls that came after another region's */
    unsigned own_threads; /* the most that it has asked for by itself */
    unsigned threads;     /* that it has run on */
    const char *runtime;  /* its library's path */
} be_region;

be_region be_region_of(const be_trace *trace, const be_line *line);

typedef struct be_serial_gain {
    double gain_ns;  /* in a run; 0: none */
    double share;    /* of the calls, from the shortest, that would run serially */
    double below_ns; /* the serial length of the longest of those */
} be_serial_gain;

/* The best that an if() clause can do. No call can be followed from run to run, so they are paired
 * by rank: the shortest tenth on one thread is taken to be the shortest tenth on many. Calls
 * that are serial already have no part in it. */
be_serial_gain be_gain_of_serial(const be_call_lengths *serial, const be_call_lengths *parallel);

#endif
