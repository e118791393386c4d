/* What a run is judged by: its time, or a metric that it prints.
 *
 * The search and the statistics compare costs, which are positive, and better when lower. A time is
 * its own cost. A metric may be zero, negative, or better when higher. Its costs have the order of
 * its values, and between two values of one sign they also have their ratio. */
#ifndef BE_RECORDS_FIGURE_H
#define BE_RECORDS_FIGURE_H

#include "base/median.h"

#include <stdbool.h>

typedef enum be_sense { BE_TIME, BE_LOWER, BE_HIGHER, BE_SENSES } be_sense;

extern const char *const be_sense_names[BE_SENSES];

/* A metric is 0, or its size lies between these. */
#define BE_LEAST_METRIC 1e-24
#define BE_MOST_METRIC 1e24

static inline bool be_is_metric_value(double value) {
    return value == 0 || (fabs(value) >= BE_LEAST_METRIC && fabs(value) <= BE_MOST_METRIC);
}

double be_cost_of(be_sense sense, double value);
double be_value_of(be_sense sense, double cost);
be_interval be_costs_of(be_sense sense, be_interval values);
be_interval be_values_of(be_sense sense, be_interval costs);

/* Whether the ratio of two costs is one of their values too. */
bool be_have_ratio(be_sense sense, double cost, double other_cost);

#endif
