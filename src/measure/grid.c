#include "measure/grid.h"

#include <math.h>

/* Large sizes have fewer rounds for the same time, so they get somewhat more of it. */
double be_share_of_rest(const be_list *sizes, size_t at) {
    double weights = 0;
    for (size_t i = at; i < sizes->count; i++)
        weights += pow((double)sizes->values[i] / (double)sizes->values[at], 0.15);
    return 1 / weights;
}

/* Only the part of the cost that grew with the last step is expected to grow again. Among cheap
 * races that part is mostly noise. */
double be_next_cost_ns(const be_list *sizes, size_t at, const double *least_ns) {
    if (at < 2 || least_ns[at - 1] < 50e6)
        return 0;
    const uint64_t *size = sizes->values + at;
    const double growth = (double)(size[0] - size[-1]) / (double)(size[-1] - size[-2]);
    return least_ns[at - 1] + fmax(0, least_ns[at - 1] - least_ns[at - 2]) * growth;
}

be_list be_thin_out(const be_list *sizes, size_t count) {
    be_list kept = {0};
    be_list_add(&kept, sizes->values[sizes->count - 1]);
    for (size_t i = 0; i + 1 < count; i++)
        be_list_add(&kept, sizes->values[i * (sizes->count - 1) / (count - 1)]);
    return kept;
}
