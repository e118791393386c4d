/* The same data made again and again, each time in a process of its own. */
#ifndef BE_EXPERIMENTS_SEEDING_RECORDS_H
#define BE_EXPERIMENTS_SEEDING_RECORDS_H

#include "experiments/roles.h"

enum { ITEMS = 1 << 17, SHOWN = 32, SHADES = 4 };
typedef enum source { UNSEEDED, CLOCK_SEEDED, EACH_THREAD, OURS } source;

/* Two runs, and what to say if their data is the same and if it is not. */
typedef struct lesson {
    const char *name;
    source source;
    bool more_threads, drawn, replayed;
    const char *same, *different;
} lesson;

static const lesson lessons[] = {
    {"a fixed seed", OURS, .same = "a fixed seed gives the same data on every run",
     .different = "a fixed seed did NOT repeat its data"},
    {"a seed from the system", OURS, .drawn = true,
     .same = "two seeds from the system gave the same data",
     .different = "--seed random gives other data on each run"},
    {"a recorded seed", OURS, .drawn = true, .replayed = true,
     .same = "the seed that such a run records replays its data",
     .different = "a recorded seed did NOT replay its data"},
    {"a number for each index", OURS, .more_threads = true,
     .same = "each number depends on the seed and its index alone, so the thread count does not "
             "change the data",
     .different = "the thread count DID change the data"},
    {"a generator in each thread", EACH_THREAD, .more_threads = true,
     .same =
         "with a generator in each thread, the data happened not to change with the thread count",
     .different = "with a generator in each thread, the data changes with the thread count"},
    {"rand(), never seeded", UNSEEDED,
     .same = "rand() without a seed gives the same numbers in every process",
     .different = "rand() without a seed gave other numbers in each process here"},
    {"srand(time(NULL))", CLOCK_SEEDED,
     .same =
         "srand(time(NULL)) gave two processes the same numbers, as they started within one second",
     .different = "srand(time(NULL)) gave two processes other numbers only because the second "
                  "changed between them"},
};

be_measurer be_measure_seeding;
be_presenter be_present_seeding;

#endif
