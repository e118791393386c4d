#include "runtime/trial.h"

#include "base/median.h"

enum { LEAST_ROUNDS = 3 };

static const double budget_ns = 3e6;

/* A disturbance only ever adds time, and may last for most of a short trial. */
static double lower_third(double *times_ns, unsigned count) {
    be_middle(times_ns, count);
    return times_ns[(count - 1) / 3];
}

static unsigned fastest(be_trial *trial) {
    unsigned best = 0;
    double best_ns = NAN;
    for (unsigned i = 0; i < trial->count; i++) {
        const double ns = lower_third(trial->times_ns[i], trial->rounds);
        if (!trial->out[i] && !(ns >= best_ns))
            best = i, best_ns = ns;
    }
    return best;
}

bool be_trial_note(be_trial *trial, double elapsed_ns) {
    trial->spent_ns += isfinite(elapsed_ns) ? elapsed_ns : 0;
    if (!trial->warm) {
        trial->warming_ns += elapsed_ns;
        trial->warm = trial->warming_ns >= trial->warm_up_ns[trial->current];
        return false;
    }
    trial->warm = false, trial->warming_ns = 0;
    trial->times_ns[trial->current][trial->rounds] = elapsed_ns;
    const unsigned before = trial->current;
    do
        trial->current = (trial->current + 1) % trial->count;
    while (trial->out[trial->current]);
    if (trial->current > before)
        return false;
    trial->rounds++;
    if (trial->current != before &&
        (trial->rounds < LEAST_ROUNDS ||
         (trial->rounds < BE_MOST_TRIALS && trial->spent_ns < budget_ns)))
        return false;
    trial->current = fastest(trial);
    return true;
}
