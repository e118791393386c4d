/* A metric's cost is exp(asinh(value / scale)). That is proportional to a positive value, inversely
 * so to a negative one, and 1 for zero. */
#include "records/figure.h"

const char *const be_sense_names[BE_SENSES] = {
    [BE_TIME] = "time", [BE_LOWER] = "lower", [BE_HIGHER] = "higher"};

/* Far below BE_LEAST_METRIC, and a power of two, so that dividing by it loses no digit. */
static const double scale = 0x1p-110;

double be_cost_of(be_sense sense, double value) {
    if (sense == BE_TIME)
        return value;
    const double x = (sense == BE_HIGHER ? -value : value) / scale, size = fabs(x) + hypot(x, 1);
    return x < 0 ? 1 / size : size;
}

double be_value_of(be_sense sense, double cost) {
    if (sense == BE_TIME)
        return cost;
    return (sense == BE_HIGHER ? 1 / cost - cost : cost - 1 / cost) / 2 * scale;
}

static be_interval ordered(double median, double one_end, double other_end) {
    return (be_interval){median, fmin(one_end, other_end), fmax(one_end, other_end)};
}

be_interval be_costs_of(be_sense sense, be_interval values) {
    return ordered(be_cost_of(sense, values.median), be_cost_of(sense, values.low),
                   be_cost_of(sense, values.high));
}

be_interval be_values_of(be_sense sense, be_interval costs) {
    return ordered(be_value_of(sense, costs.median), be_value_of(sense, costs.low),
                   be_value_of(sense, costs.high));
}

bool be_have_ratio(be_sense sense, double cost, double other_cost) {
    const double value = be_value_of(sense, cost), other = be_value_of(sense, other_cost);
    return fabs(value) < BE_LEAST_METRIC / 2 || fabs(other) < BE_LEAST_METRIC / 2
               ? cost == other_cost
               : (value > 0) == (other > 0);
}
