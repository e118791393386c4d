#include "runtime/trial.h"

#include "base/median.h"

static const struct {
    unsigned rounds_to_drop; /* one slow time may be a stall */
    unsigned rounds_to_win;
    double dropping_lead, clear_lead;
    double budget_ns; /* after that, a trial has only its fewest rounds */
} rule = {.rounds_to_drop = 2,
          .rounds_to_win = 3,
          .dropping_lead = 2,
          .clear_lead = 1.02,
          .budget_ns = 20e6};

/* Options are ranked by the lower third of their times: a disturbance only ever adds time, and may
 * last for most of a trial. A lead is clear if the leader's upper third lies below the others'
 * lower third. Returns the leader. */
static unsigned judge_round(be_trial *trial, unsigned *rivals) {
    const unsigned low = (trial->rounds - 1) / 3, high = trial->rounds - 1 - low;
    unsigned best = 0;
    while (trial->out[best])
        best++;
    for (unsigned i = best; i < trial->count; i++) {
        be_middle(trial->times_ns[i], trial->rounds); /* which sorts them */
        best = !trial->out[i] && trial->times_ns[i][low] < trial->times_ns[best][low] ? i : best;
    }
    const double *leader_ns = trial->times_ns[best];
    trial->clear = true;
    for (unsigned i = 0; i < trial->count; i++) {
        if (i == best || trial->out[i])
            continue;
        const double rival_ns = trial->times_ns[i][low];
        trial->out[i] =
            trial->rounds >= rule.rounds_to_drop && rival_ns > rule.dropping_lead * leader_ns[high];
        *rivals += !trial->out[i];
        trial->clear &= rival_ns > rule.clear_lead * leader_ns[high];
    }
    return best;
}

static unsigned next_from(const be_trial *trial, unsigned option) {
    while (option < trial->count && trial->out[option])
        option++;
    return option;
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
    trial->current = next_from(trial, trial->current + 1);
    if (trial->current < trial->count)
        return false;
    trial->rounds++;
    unsigned rivals = 0;
    const unsigned best = judge_round(trial, &rivals);
    const bool ended =
        !rivals || trial->rounds == BE_MOST_TRIALS ||
        (trial->rounds >= rule.rounds_to_win && (trial->clear || trial->spent_ns > rule.budget_ns));
    trial->current = ended ? best : next_from(trial, 0);
    return ended;
}
