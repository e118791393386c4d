#include "runtime/pool/gap_predictor.h"

#include <stdlib.h>

/* A timer is late by its 50 µs of slack and a wake-up, and by more from a deep sleep. */
static const int64_t lead_ns = 250000;
static const int64_t longest_pause_ns = 1000000000;

/* Fetching data from sleeping workers takes a few times as long as their calls did, and at most
 * about a millisecond. In longer gaps than these, that hardly shows. */
static const int64_t busy_gap_per_burst = 32, longest_busy_gap_ns = 25000000;

typedef struct stretch {
    int64_t from_ns, to_ns;
} stretch;

static bool is_narrow(stretch s) {
    return s.from_ns > 0 && s.to_ns - s.from_ns <= s.from_ns / 8 + 60000;
}

/* The three latest pauses that lie whole cycles before the next one, in order of length. */
static void sorted_forerunners(const be_gap_predictor *predictor, unsigned cycle, int64_t ns[3]) {
    const int64_t a = predictor->pauses_ns[cycle - 1], b = predictor->pauses_ns[2 * cycle - 1],
                  c = predictor->pauses_ns[3 * cycle - 1];
    ns[0] = BE_MIN(a, BE_MIN(b, c));
    ns[2] = BE_MAX(a, BE_MAX(b, c));
    ns[1] = a + b + c - ns[0] - ns[2];
}

/* Whether the pauses that are remembered repeat in cycles of this length. */
static bool repeats(const be_gap_predictor *predictor, unsigned cycle) {
    for (unsigned i = 0; i < 2 * cycle; i++) {
        const int64_t a = predictor->pauses_ns[i], b = predictor->pauses_ns[i + cycle];
        if (!is_narrow((stretch){BE_MIN(a, b), BE_MAX(a, b)}))
            return false;
    }
    return true;
}

/* Where the next pause should end; zeros if they follow no rule. One odd pause breaks no rule. */
static stretch foresee(const be_gap_predictor *predictor) {
    int64_t ns[3] = {0};
    for (unsigned cycle = BE_LONGEST_CYCLE; cycle > 0; cycle--) {
        sorted_forerunners(predictor, cycle, ns);
        if (repeats(predictor, cycle))
            return (stretch){ns[0], ns[2]};
    }
    const stretch low = {ns[0], ns[1]}, high = {ns[1], ns[2]};
    return is_narrow(low) ? low : is_narrow(high) ? high : (stretch){0};
}

static void note_pause(be_gap_predictor *predictor, int64_t pause_ns) {
    memmove(predictor->pauses_ns + 1, predictor->pauses_ns,
            sizeof predictor->pauses_ns - sizeof pause_ns);
    predictor->pauses_ns[0] = pause_ns;
    predictor->short_ns[1] = predictor->short_ns[0];
    predictor->short_ns[0] = 0;
    const stretch next = foresee(predictor);
    const bool known = next.from_ns > 0 && next.to_ns < longest_pause_ns;
    predictor->rest.rise_ns = known ? BE_MAX(1, next.from_ns - next.from_ns / 50 - lead_ns) : 0;
    predictor->rest.give_up_ns = known ? next.to_ns + next.to_ns / 16 + 100000 : 0;
}

/* Another thread's CPU time is unlikely to fit, and then counts as idle. */
void be_gap_predictor_note_caller(be_gap_predictor *predictor, int64_t now_ns, int64_t cpu_ns) {
    const int64_t idle_ns = now_ns - predictor->burst_began_ns - (cpu_ns - predictor->burst_cpu_ns),
                  burst_ns = predictor->ended_ns - predictor->burst_began_ns;
    const bool computed =
        predictor->burst_began_ns && 4 * llabs(idle_ns) < now_ns - predictor->ended_ns;
    predictor->busy_spin_ns =
        computed ? BE_MIN(busy_gap_per_burst * burst_ns, longest_busy_gap_ns) : 0;
    predictor->burst_began_ns = now_ns, predictor->burst_cpu_ns = cpu_ns;
}

bool be_gap_predictor_note(be_gap_predictor *predictor, int64_t now_ns, int64_t most_spin_ns) {
    const int64_t gap_ns = BE_MAX(1, now_ns - predictor->ended_ns);
    if (!predictor->ended_ns || !most_spin_ns) {
        predictor->rest.spin_ns = most_spin_ns;
        return false;
    }
    most_spin_ns = BE_MAX(most_spin_ns, predictor->busy_spin_ns);
    const bool close = gap_ns <= most_spin_ns;
    if (close)
        predictor->short_ns[0] = BE_MAX(predictor->short_ns[0], gap_ns);
    else
        note_pause(predictor, gap_ns);
    /* After calls that come alone nobody spins, and within a burst only as long as its gaps need.
     */
    const int64_t short_ns = BE_MAX(predictor->short_ns[0], predictor->short_ns[1]);
    predictor->rest.spin_ns = !short_ns                 ? 0
                              : predictor->rest.rise_ns ? BE_MIN(most_spin_ns, 2 * short_ns + 30000)
                                                        : most_spin_ns;
    return close;
}
