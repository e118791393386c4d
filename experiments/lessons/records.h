/* Five ways in which threads fail to pay, each on a made-up job that shows only that one. */
#ifndef BE_EXPERIMENTS_LESSONS_RECORDS_H
#define BE_EXPERIMENTS_LESSONS_RECORDS_H

#include "experiments/roles.h"

/* A measurement's label is one of its lesson's series, and its size is what the lesson varies. The
 * fact "threads" is the most that had a CPU each. */
enum { ADDITIONS = 20000, RISING_ITEMS = 1024, PHASES = 3, SERIAL_PERCENT = 10 };

static const char *const sharing_names[] = {"a counter each", "one thread alone"};
static const char *const contention_names[] = {"a mutex", "an atomic", "a sum for each thread"};
static const char *const imbalance_names[] = {"rising cost", "even cost"};
static const char *const crowding_names[] = {"a spinning barrier", "a sleeping barrier",
                                             "no barrier"};
static const char *const scaling_names[] = {"strong: the same job", "weak: a job that grows"};

be_measurer be_measure_false_sharing, be_measure_contention, be_measure_imbalance,
    be_measure_oversubscription, be_measure_scaling;
be_presenter be_present_false_sharing, be_present_contention, be_present_imbalance,
    be_present_oversubscription, be_present_scaling;

#endif
