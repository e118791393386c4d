#include "harness/grid.h"

#include <math.h>

be_list be_usual_sizes(uint64_t largest) {
    be_list sizes = {0};
    be_list_add_range(&sizes, 1, BE_MIN(100, largest), BE_STEPS_DECADES);
    be_list_add_range(&sizes, BE_MIN(100, largest), largest, BE_STEPS_SIZES);
    return sizes;
}

/* Large sizes have fewer rounds for the same time, so they get somewhat more of it. */
double be_share_of_rest(const be_list *sizes, size_t at) {
    double weights = 0;
    for (size_t i = at; i < sizes->count; i++)
        weights += pow((double)sizes->values[i] / (double)sizes->values[at], 0.15);
    return 1 / weights;
}

/* Only the part of the cost that grew with the last step is expected to grow again. Among cheap
 * races that part is mostly noise. */
static double cost_ns(const be_list *sizes, size_t at, const double *least_ns, size_t of) {
    if (at < 2 || least_ns[at - 1] < 50e6)
        return 0;
    const uint64_t *size = sizes->values;
    const double growth = (double)(size[of] - size[at - 1]) / (double)(size[at - 1] - size[at - 2]);
    return least_ns[at - 1] + fmax(0, least_ns[at - 1] - least_ns[at - 2]) * growth;
}

double be_next_cost_ns(const be_list *sizes, size_t at, const double *least_ns) {
    return cost_ns(sizes, at, least_ns, at);
}

bool be_grid_may_end(const be_list *sizes, size_t at, const double *least_ns, double left_ns) {
    const double two_ns = cost_ns(sizes, at, least_ns, at) + cost_ns(sizes, at, least_ns, at + 1);
    return at >= 2 && least_ns[at - 1] > 0 && 2 * two_ns >= left_ns;
}

/* The largest size is worth a small overrun, and more than those just below it. From further below,
 * its cost is too much of a guess to act on. */
be_grid_step be_grid_next(const be_list *sizes, size_t at, const double *least_ns, double left_ns,
                          double budget_ns) {
    const size_t last = sizes->count - 1;
    const double this_ns = cost_ns(sizes, at, least_ns, at),
                 last_ns = cost_ns(sizes, at, least_ns, last),
                 most_ns = left_ns + fmax(budget_ns / 8, 50e6);
    if (this_ns > most_ns)
        return BE_GRID_END;
    const bool near = at < last && sizes->values[at] > sizes->values[last] / 8;
    return near && this_ns > 0 && last_ns <= most_ns &&
                   this_ns + last_ns > left_ns - BE_REFINING_SHARE * budget_ns
               ? BE_GRID_PASS
               : BE_GRID_RACE;
}

be_list be_thin_out(const be_list *sizes, size_t count) {
    be_list kept = {0};
    be_list_add(&kept, sizes->values[sizes->count - 1]);
    for (size_t i = 0; i + 1 < count; i++)
        be_list_add(&kept, sizes->values[i * (sizes->count - 1) / (count - 1)]);
    return kept;
}
