#include "runtime/loop/learner.h"

#include "base/median.h"

#include <math.h>

/* No fork and join is quick enough to gain much on less. */
static const double least_work_ns = 600;
/* Making the pool takes milliseconds. Less work than this has to have gone on for long to be worth
 * it, and a class that has been found too small does not change its mind for a little noise. */
static const double pool_work_ns = 1500, pool_repaid_ns = 1e9;
/* From here on threads are the safer guess: at once, and after two calls have shown it. */
static const double clear_work_ns = 200e3, likely_work_ns = 20e3;
static const double longest_sampled_ns = 4000;
/* The part of the loop's time that all trials together may cost. */
static const double trial_share = 0.02;
/* Each trial also costs its readings of the clock, and one with more threads their CPU time. */
static const double timing_fee_ns = 1500, waking_fee_ns = 10e3;
/* How long sleeping workers may take to join in, and then to run at their usual speed. */
static const double waking_ns = 400e3, warming_ns = 40e3;
/* Under 1, so that where a program waits out a fixed period, the quicker call still wins. */
static const double gap_weight = 0.9;

enum { WAKING_CALLS = 5, MOST_WARM_UPS = 16, LEAST_SETTLED_CALLS = 100, MOST_ABSENCES = 3 };

static unsigned fewer(unsigned threads) {
    return threads < 2 ? 1 : 1U << (31 - __builtin_clz(threads - 1));
}

static double *trial_cost_of(be_learner *l, unsigned threads) {
    return &l->trial_costs_ns[threads < 2 ? 0 : 32 - __builtin_clz(threads - 1)];
}

/* The most threads that get so much work each. */
static unsigned widest_for(const be_learner *l, double each_ns) {
    unsigned threads = l->most;
    while (threads > 2 && l->work_ns / threads < each_ns)
        threads = fewer(threads);
    return threads;
}

static void measure(be_learner *l) {
    l->phase = BE_MEASURING;
    l->own.count = 0;
    l->odd_calls = 0;
}

static void guess(be_learner *l, double threshold_ns) {
    l->threads = l->work_ns < threshold_ns ? 1 : widest_for(l, 500);
    l->call_ns = l->settled_ns = l->serial_ns = 0;
    l->needs_trial = false;
    measure(l);
}

void be_learner_start(be_learner *learner, unsigned most, uint64_t count, double work_ns) {
    *learner = (be_learner){.count = count, .most = most, .work_ns = work_ns};
    guess(learner, clear_work_ns);
}

be_lesson be_learner_lesson(const be_learner *learner) {
    return (be_lesson){learner->threads, learner->count, learner->work_ns, learner->call_ns};
}

/* Its challengers are taken to have just lost a trial. More threads than several are not, since the
 * earlier run may have had a busier machine. */
void be_learner_resume(be_learner *learner, be_lesson lesson) {
    learner->threads = BE_MIN(lesson.threads, learner->most);
    learner->settled_ns = lesson.call_ns * (double)learner->count / (double)lesson.count;
    learner->settled_calls = LEAST_SETTLED_CALLS;
    for (size_t i = 0;
         i < BE_THREAD_COUNTS && (learner->threads == 1 || 1U << i < learner->threads); i++)
        learner->trial_costs_ns[i] = BE_WINDOW * learner->settled_ns;
}

static bool is_too_small(const be_learner *l) {
    if (l->has_pool || l->rested_ns > pool_repaid_ns)
        return l->work_ns < least_work_ns;
    return l->work_ns < (l->rested_ns > 10 * l->call_ns ? 3 : 1) * pool_work_ns;
}

/* The likeliest first. From serial, any count may be the one that wins. From another, its
 * neighbours and serial: where the data has to travel, the times have a dip at either end. */
static size_t list_challengers(const be_learner *l, unsigned *challengers) {
    size_t count = 0;
    for (unsigned challenger = widest_for(l, 80); l->threads == 1 && challenger > 1;
         challenger = fewer(challenger))
        challengers[count++] = challenger;
    if (l->threads == 1)
        return is_too_small(l) ? 0 : count;
    if (l->threads < l->most)
        challengers[count++] = BE_MIN(2 * l->threads, l->most);
    /* Fewer are hopeless if they would lose though they were three times as quick as their share of
     * the work, and saved the whole gap. A short call's work cannot be told from its overhead. */
    const double hopeless_ns = l->call_ns < likely_work_ns / 2
                                   ? INFINITY
                                   : 3 * (l->call_ns + (l->gaps_vary ? 0 : l->gap_ns));
    if (l->work_ns < hopeless_ns)
        challengers[count++] = 1;
    if (l->threads > 2 && l->work_ns / fewer(l->threads) < hopeless_ns)
        challengers[count++] = fewer(l->threads);
    return count;
}

/* Trials may use a small part of the loop's time, half of it for the likeliest challenger. Returns
 * a thread count that we can now afford to try, or 0. */
static unsigned pay_off(be_learner *l, double earned_ns) {
    unsigned challengers[BE_THREAD_COUNTS], free_challenger = 0;
    const size_t count = list_challengers(l, challengers);
    for (size_t i = count; i-- > 0;) {
        double *trial_cost_ns = trial_cost_of(l, challengers[i]);
        *trial_cost_ns =
            fmax(0, *trial_cost_ns - earned_ns / (double)(1U << BE_MIN(i + 1, count - 1)));
        free_challenger = *trial_cost_ns == 0 ? challengers[i] : free_challenger;
    }
    return free_challenger;
}

/* Returns whether the call tells how this count does in the long run. The first after a change
 * moves the data, and workers may need a few more to wake and to learn the gap. */
static bool is_warm(be_streak *streak, const be_timed_call *call, double call_ns) {
    if (streak->threads != call->threads)
        *streak =
            (be_streak){.threads = call->threads, .began_ns = call->start_ns, .least_ns = call_ns};
    streak->calls = BE_MIN(streak->calls + 1, 1000000);
    streak->least_ns = fmin(streak->least_ns, call_ns);
    if (!streak->full_calls && 8 * call->came < 7 * call->threads &&
        (streak->calls < WAKING_CALLS || (double)(call->start_ns - streak->began_ns) < waking_ns))
        return false;
    streak->full_ns = streak->full_calls ? streak->full_ns : call->start_ns;
    streak->full_calls += streak->full_calls <= MOST_WARM_UPS;
    return streak->full_calls > (call->threads > 1 ? MOST_WARM_UPS : 2) ||
           (double)(call->start_ns - streak->full_ns) > warming_ns;
}

static void add(be_window *window, double call_ns, double gap_ns) {
    window->call_ns[window->count] = call_ns;
    window->gap_ns[window->count++] = gap_ns;
}

static void settle(be_learner *l) {
    memset(l->trial_costs_ns, 0, sizeof l->trial_costs_ns);
    l->settled_ns = l->call_ns;
    l->settled_calls = l->losses = l->absences = 0;
    l->serial_ns = 0;
}

/* Work whose cost keeps changing must not cancel the debts each time. */
static void end_measuring(be_learner *l) {
    const double before_ns = l->call_ns;
    l->call_ns = be_middle(l->own.call_ns, BE_WINDOW);
    l->gap_ns = be_middle(l->own.gap_ns, BE_WINDOW);
    l->gaps_vary = l->own.gap_ns[BE_WINDOW - 3] - l->own.gap_ns[0] > l->work_ns;
    const double change =
        l->settled_ns > 0 ? fmax(l->call_ns / l->settled_ns, l->settled_ns / l->call_ns) : 0;
    const bool settled = l->settled_calls >= LEAST_SETTLED_CALLS;
    if (change > (settled ? 3 : 10)) {
        guess(l, likely_work_ns);
        return;
    }
    if (l->settled_ns == 0 || (change > 1.5 && settled))
        settle(l);
    for (size_t i = 0; l->call_ns < before_ns / 1.5 && i < BE_THREAD_COUNTS; i++)
        l->trial_costs_ns[i] *= l->call_ns / before_ns;
    if (l->threads == 1)
        l->serial_ns = l->work_ns = l->call_ns;
    l->challenger = l->needs_trial ? l->challenger : pay_off(l, 0);
    l->phase = l->challenger ? BE_TRYING : BE_RESTING;
    l->trial.count = 0;
}

/* What the challenger's calls have cost the caller afterwards, beyond what the usual ones do. Gaps
 * vary for many other reasons, so it counts only if nearly all of one kind exceed all of the other,
 * which chance does once in fifty trials. */
static double aftermath_ns(be_learner *l) {
    if (l->trial.count < BE_WINDOW)
        return 0;
    const double gap_ns = be_middle(l->trial.gap_ns, BE_WINDOW), most_ns = 8 * l->work_ns,
                 *own = l->own.gap_ns, *trial = l->trial.gap_ns;
    const bool longer = trial[0] > own[BE_WINDOW - 3] && l->challenger > 1,
               shorter = own[0] > trial[BE_WINDOW - 3] && l->threads > 1;
    return longer || shorter ? gap_weight * fmax(-most_ns, fmin(gap_ns - l->gap_ns, most_ns)) : 0;
}

/* A gain beyond what the threads explain is a change in the work, and has yet to be noticed. Debts
 * shrink with the calls that are to pay them. */
static void take_challenger(be_learner *l, double call_ns) {
    l->settled_ns = fmax(call_ns, l->settled_ns * BE_MIN(l->challenger, l->threads) /
                                      BE_MAX(l->challenger, l->threads));
    for (size_t i = 0; i < BE_THREAD_COUNTS; i++)
        l->trial_costs_ns[i] *= call_ns < l->call_ns / 2.5 ? call_ns / l->call_ns : 1;
    *trial_cost_of(l, l->threads) = l->call_ns / 4;
    l->threads = l->challenger;
    l->call_ns = call_ns;
    l->losses = l->absences = 0;
}

/* Whether the two kinds of gap are much further apart than either varies. */
static bool gaps_are_plain(const be_learner *l) {
    const double *own = l->own.gap_ns, *trial = l->trial.gap_ns;
    return fabs(trial[BE_WINDOW / 2] - own[BE_WINDOW / 2]) >
           3 * fmax(own[BE_WINDOW - 2] - own[0], trial[BE_WINDOW - 2] - trial[0]);
}

/* Where moving the data has cost more than one count gained, it will with the others too. */
static void hold_off_threads(be_learner *l, double trial_cost_ns) {
    for (size_t i = 1; i < BE_THREAD_COUNTS; i++)
        l->trial_costs_ns[i] = fmax(l->trial_costs_ns[i], trial_cost_ns);
}

/* Its cost goes by the typical call, so that a stall during a trial is not held against the
 * challenger.
 */
static void charge_challenger(be_learner *l, double call_ns, double cost_ns, double calls) {
    const unsigned doublings = l->call_ns < likely_work_ns ? BE_MIN(l->losses / 3, 5) : 0;
    l->losses++;
    *trial_cost_of(l, l->challenger) =
        calls * fmax(0, fmax(cost_ns, call_ns) - l->call_ns) + timing_fee_ns + l->call_ns / 4 +
        (l->challenger > l->threads ? waking_fee_ns * (1 << doublings) : 0);
    /* No overhead makes threads this slow. A CPU was away, and is given some chances to come back.
     */
    if (l->challenger > l->threads && call_ns > 2 * l->call_ns + waking_fee_ns &&
        l->absences < MOST_ABSENCES)
        *trial_cost_of(l, l->challenger) = l->call_ns * (1 << 2 * l->absences++);
}

static void end_trial(be_learner *l) {
    const bool whole = l->trial.count == BE_WINDOW;
    const double call_ns = whole ? be_middle(l->trial.call_ns, BE_WINDOW) : l->streak.least_ns,
                 after_ns = aftermath_ns(l), cost_ns = call_ns + after_ns,
                 calls = l->streak.calls * (l->needs_trial ? 2 : 1);
    /* More threads must earn their keep. */
    const bool wins = whole && cost_ns < l->call_ns * (l->challenger > l->threads ? 0.97 : 0.99);
    /* Where the gaps overrule the calls by much, a fluke would be costly, so they must do it twice.
     */
    l->needs_trial = !l->needs_trial && after_ns != 0 && !gaps_are_plain(l) &&
                     (wins ? call_ns > 1.3 * l->call_ns : call_ns < l->call_ns / 1.3);
    l->phase = BE_RESTING;
    if (l->needs_trial) {
        measure(l);
        return;
    }
    if (l->challenger == 1)
        l->serial_ns = wins ? call_ns : cost_ns;
    else if (wins && l->serial_ns > 0)
        l->serial_ns -= after_ns;
    const double apart_ns = fabs(cost_ns - l->call_ns);
    if (wins)
        take_challenger(l, call_ns);
    else
        charge_challenger(l, call_ns, cost_ns, calls);
    if (l->threads == 1 && (wins ? after_ns < 0 : after_ns > 0))
        hold_off_threads(l, BE_WINDOW * apart_ns / 2);
}

/* A challenger that is losing by more than any gap could give back is not heard out. One call shows
 * that only if the work explains it, since it may have been a stall. */
static void see_trial(be_learner *l, bool warm, double call_ns, double gap_ns) {
    const be_streak *streak = &l->streak;
    if (warm)
        add(&l->trial, call_ns, gap_ns);
    const unsigned count = l->trial.count;
    const double cycle_ns = l->call_ns + gap_weight * l->gap_ns;
    double best_ns = INFINITY;
    for (unsigned i = 0; i < count; i++)
        best_ns = fmin(best_ns, l->trial.call_ns[i] + gap_weight * l->trial.gap_ns[i]);
    const bool behind = count ? best_ns > cycle_ns + l->call_ns / 2 / count
                              : streak->least_ns > 2 * cycle_ns,
               explained = l->challenger < l->threads &&
                           call_ns<1.3 * fmin(l->work_ns / l->challenger, streak->least_ns),
                                   costly = streak->calls * (streak->least_ns - l->call_ns)>
                               likely_work_ns;
    if (count == BE_WINDOW || (behind && streak->least_ns > l->call_ns &&
                               (count > 2 || (costly && (explained || streak->calls > 3)))))
        end_trial(l);
}

static void see_resting(be_learner *l, double call_ns, bool has_challenger) {
    const int side = (call_ns > 1.5 * l->call_ns + 100) - (call_ns < l->call_ns / 1.5 - 30);
    l->odd_calls = side * l->odd_calls > 0 ? l->odd_calls + side : side;
    if (l->odd_calls >= 2 && l->threads == 1 && call_ns > 4 * l->call_ns &&
        l->work_ns > likely_work_ns)
        guess(l, likely_work_ns);
    else if (has_challenger || l->odd_calls >= 3 || l->odd_calls <= -3)
        measure(l);
}

/* A site that has only ever been serial does not wait for a whole window of long calls. */
static void see_measuring(be_learner *l, double call_ns, double gap_ns) {
    add(&l->own, call_ns, gap_ns);
    if (l->threads == 1 && l->most > 1 && l->own.count == 2 &&
        fmin(l->own.call_ns[0], call_ns) > fmax(likely_work_ns, 4 * l->call_ns))
        guess(l, likely_work_ns);
    else if (l->own.count == BE_WINDOW)
        end_measuring(l);
}

void be_learner_see(be_learner *l, const be_timed_call *call) {
    if (call->threads != be_learner_threads(l))
        return;
    const double scale = (double)l->count / (double)call->count,
                 call_ns = scale * (double)BE_MAX(1, call->end_ns - call->start_ns),
                 gap_ns = l->ended_ns ? (double)BE_MAX(0, call->start_ns - l->ended_ns) : 0;
    const bool warm = is_warm(&l->streak, call, call_ns);
    l->ended_ns = call->end_ns;
    l->has_pool |= call->has_pool || call->threads > 1;
    l->settled_calls += call->calls;
    if (l->phase == BE_TRYING) {
        see_trial(l, warm, call_ns, gap_ns);
        return;
    }
    /* A stall can only lengthen it. */
    const double work_ns = call->threads == 1 ? call_ns : scale * call->work_ns;
    l->work_ns = l->phase == BE_MEASURING && l->own.count ? fmin(l->work_ns, work_ns) : work_ns;
    const bool has_challenger = pay_off(l, trial_share * call->calls * fmin(call_ns, l->call_ns) *
                                               (1 + fmin(1, l->gap_ns / (l->call_ns + 1)))) != 0;
    l->rested_ns += l->phase == BE_RESTING ? call->calls * call_ns : 0;
    if (warm && l->phase == BE_RESTING)
        see_resting(l, call_ns, has_challenger);
    else if (warm)
        see_measuring(l, call_ns, gap_ns);
}

bool be_learner_samples(const be_learner *learner) {
    return learner->phase == BE_RESTING && !learner->odd_calls &&
           learner->call_ns < longest_sampled_ns && learner->streak.threads == learner->threads &&
           learner->streak.full_calls > MOST_WARM_UPS;
}
