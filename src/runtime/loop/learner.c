#include "runtime/loop/learner.h"

#include <math.h>

static const struct {
    double level_0_ns;    /* less work than this is not worth a thread's cache miss */
    double trial_share;   /* of the program's time, that all trials together may lose */
    double gap_factor;    /* a lap counts as at most so many times its work: the rest may be idle */
    double waking_ns;     /* until sleeping workers run at their usual speed */
    double waking_fee_ns; /* what that costs the caller */
    unsigned survey_laps; /* the first ones are partial */
    unsigned resting_laps; /* between surveys, since timing every call slows short ones */
} rule = {.level_0_ns = 200,
          .trial_share = 0.02,
          .gap_factor = 4,
          .waking_ns = 300e3,
          .waking_fee_ns = 50e3,
          .survey_laps = 3,
          .resting_laps = 30};

enum { ALL_BANDS = 0, MOST_LEVEL = 30 };

unsigned be_level_of(double work_ns) {
    return (unsigned)ilogb(
        fmin(fmax(work_ns / rule.level_0_ns, 1 << BE_LEAST_LEVEL), 1 << MOST_LEVEL));
}

static double work_in(const be_learner *l, unsigned bands) {
    double work_ns = 0;
    for (unsigned band = 0; band < BE_BANDS; band++)
        work_ns += bands >> band & 1 ? l->work_ns[band] : 0;
    return work_ns;
}

static void rest(be_learner *l, int64_t now_ns) {
    l->phase = BE_RESTING;
    l->resting_until_ns = now_ns + (int64_t)(rule.resting_laps * fmin(l->lap_ns, l->lap_work_ns));
}

static bool adds_threads(const be_learner *l, unsigned option) {
    return (l->options[option] ^ l->reversed) & ~(BE_USUAL_BANDS ^ l->reversed);
}

/* A trial is due once the program has run for long enough to make up for the last. The first is
 * taken to lose the work of two laps. What an earlier run has reversed is tried at once, since it
 * may be stale. */
static bool is_due(be_learner *l, unsigned choice, unsigned bands, unsigned choices,
                   int64_t now_ns) {
    struct be_last_trial *last = &l->tried[choice];
    if (!last->ended_ns) {
        *last = (struct be_last_trial){l->began_ns, 2};
        if ((l->reversed & bands) == bands)
            return true;
    }
    const double busy = fmin(1, rule.gap_factor * l->lap_work_ns / l->lap_ns),
                 loss_ns = last->loss * work_in(l, bands) +
                           (bands & (BE_USUAL_BANDS ^ l->reversed) ? 0 : rule.waking_fee_ns);
    return (double)(now_ns - last->ended_ns) * busy * rule.trial_share > choices * loss_ns;
}

/* Bands that share data may lose one by one and still win together, so that is tried too. */
static void start_trial_or_rest(be_learner *l, int64_t now_ns) {
    unsigned active = 0;
    for (unsigned band = 0; band < BE_BANDS; band++)
        active |= (unsigned)(l->work_ns[band] > 0) << band & BE_TRIED_BANDS;
    const bool several = __builtin_popcount(active & BE_USUAL_BANDS) > 1;
    const unsigned choices = (unsigned)__builtin_popcount(active) + several;
    rest(l, now_ns);
    for (unsigned choice = 0; choice < BE_BANDS && l->phase == BE_RESTING; choice++) {
        const unsigned bands = active & (choice != ALL_BANDS ? 1U << choice
                                         : several           ? BE_USUAL_BANDS
                                                             : 0);
        if (!bands || !is_due(l, choice, bands, choices, now_ns))
            continue;
        l->phase = BE_TRYING;
        l->choice = choice, l->tried_work_ns = work_in(l, bands);
        l->options[0] = l->reversed & ~bands, l->options[1] = l->reversed | bands;
        l->trial = (be_trial){.count = 2,
                              .warm_up_ns = {adds_threads(l, 0) * rule.waking_ns,
                                             adds_threads(l, 1) * rule.waking_ns}};
    }
}

static void survey(be_learner *l, double lap_ns, double work_ns, int64_t now_ns) {
    /* The shortest is the one that no pause or stall has met. */
    if (!l->surveyed++ || lap_ns / work_ns < l->lap_ns / l->lap_work_ns)
        l->lap_ns = lap_ns, l->lap_work_ns = work_ns;
    if (l->surveyed == rule.survey_laps)
        start_trial_or_rest(l, now_ns);
}

/* Where the time between calls is noisy, chance can give a clear lead. So the rule stands until it
 * has lost twice in a row. */
static void try(be_learner *l, double lap_ns, double work_ns, int64_t now_ns) {
    be_trial *trial = &l->trial;
    const bool ended = be_trial_note(trial, lap_ns * l->lap_work_ns / work_ns);
    if (trial->rounds)
        trial->warm_up_ns[0] = trial->warm_up_ns[1] = 0;
    if (!ended)
        return;
    const bool held = l->reversed == l->options[1], wins = trial->current && (trial->clear || held);
    l->confirming = wins && !held && !l->confirming;
    if (l->confirming) {
        *trial = (be_trial){.count = 2};
        return;
    }
    l->reversed = l->options[wins];
    /* The loser has had two laps a round. It has lost more than its own work if it has moved its
     * neighbours' data. */
    const double apart_ns = fabs(trial->times_ns[0][0] - trial->times_ns[1][0]);
    l->tried[l->choice] =
        (struct be_last_trial){now_ns, 2 * trial->rounds * fmax(1, apart_ns / l->tried_work_ns)};
    rest(l, now_ns);
}

void be_learner_see(be_learner *l, uint64_t *mark, unsigned level, double work_ns, int64_t end_ns) {
    if (l->phase == BE_RESTING) {
        if (end_ns >= l->resting_until_ns)
            l->phase = BE_SURVEYING, l->surveyed = 0, l->laps.began_ns = end_ns;
        return;
    }
    l->work_ns[be_band_of(level)] += work_ns;
    const double lap_ns = be_laps_note(&l->laps, mark, end_ns);
    if (lap_ns == 0)
        return;
    (l->phase == BE_SURVEYING ? survey : try)(l, lap_ns, work_in(l, ~0U), end_ns);
    memset(l->work_ns, 0, sizeof l->work_ns);
}
