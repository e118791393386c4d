#include "stats/gate.h"

#include "stats/duels.h"

be_gate be_gate_against(const be_study *study, const be_measurement *expected,
                        const be_measurement *other) {
    const be_duel duel = be_duel_in(study, other, expected);
    const double margin = be_expected_margin(study);
    const bool calm = !duel.disturbed;
    return (be_gate){.verdict = calm && duel.ratio.high <= margin ? BE_GATE_HOLDS
                                : calm && duel.ratio.low > margin ? BE_GATE_STALE
                                                                  : BE_GATE_UNDECIDED,
                     .size = expected->size,
                     .expected = expected->number,
                     .best = other->number,
                     .cost = duel.ratio};
}

be_gate be_gate_of(const be_study *study) {
    be_gate worst = {.verdict = BE_GATE_HOLDS, .cost = be_exactly(1)};
    BE_EACH_MEASUREMENT(other, study) {
        const int number = be_expected_at(study, other->size);
        if (other->stage != BE_STAGE_GRID || other->number == number)
            continue;
        const be_measurement *expected = be_measured_at(study, number, other->size);
        const be_gate gate = expected ? be_gate_against(study, expected, other)
                                      : (be_gate){BE_GATE_STALE, other->size, number, other->number,
                                                  be_exactly(INFINITY)};
        /* A cost that was measured says more than a missing one. */
        const bool higher = isinf(worst.cost.median)
                                ? expected != NULL
                                : expected && gate.cost.median > worst.cost.median;
        if (gate.verdict > worst.verdict || (gate.verdict == worst.verdict && higher))
            worst = gate;
    }
    return worst;
}
