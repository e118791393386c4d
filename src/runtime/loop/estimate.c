#include "runtime/loop/estimate.h"

#include <math.h>

/* A sample within this factor is no change. */
static const double serial_tolerance = 1.5, parallel_tolerance = 2;

/* Parallel calls can misjudge the work by this factor, where data moves or memory is the limit. */
static const double most_bias = 4;

/* More than a fork and join takes. */
static const double most_overhead_ns = 4000;

void be_estimate_note(be_estimate *estimate, double work_ns, bool parallel) {
    if (parallel && estimate->parallel_ns == 0)
        estimate->parallel_ns =
            fmax(estimate->work_ns / most_bias, fmin(work_ns, estimate->work_ns * most_bias));
    const double usual_ns = parallel ? estimate->parallel_ns : estimate->work_ns,
                 tolerance = parallel ? parallel_tolerance : serial_tolerance,
                 before_ns = estimate->odd_ns;
    const bool fits = work_ns <= tolerance * usual_ns && tolerance * work_ns >= usual_ns,
               repeated = before_ns > 0 && (before_ns - usual_ns) * (work_ns - usual_ns) > 0;
    estimate->odd_ns = fits ? 0 : work_ns;
    if (!fits && repeated) {
        /* A stall can only lengthen a call. */
        const double changed_ns = fmin(before_ns, work_ns);
        *estimate = (be_estimate){changed_ns, parallel ? changed_ns : 0, 0};
    }
}

double be_parallel_work_ns(double pools_ns, unsigned threads, double callers_ns) {
    return fmax(fmin(callers_ns, pools_ns), pools_ns - threads * most_overhead_ns);
}
