#include "experiments/peers/records.h"
#include "report/plot/lines.h"
#include "report/plot/palette.h"
#include "report/plot/rows.h"
#include "stats/pairs.h"

const char *const be_peer_outcome_names[BE_PEER_OUTCOMES] = {"missed", "within noise", "met"};

double be_peer_target(const be_study *study, const be_measurement *m) {
    return be_json_number_at(json_object_get(study->facts, m->group), m->label);
}

static const be_measurement *our_best(const be_study *study, int race) {
    const be_measurement *best = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->race == race && be_peer_target(study, m) == 0 &&
            (!best || m->time.median < best->time.median))
            best = m;
    }
    return best;
}

be_peer_result be_peer_judge(const be_study *study, const be_measurement *ours,
                             const be_measurement *rival) {
    const double target = be_peer_target(study, rival);
    be_measurement allowed = *rival;
    for (size_t i = 0; i < rival->samples.count; i++)
        allowed.samples.ns[i] +=
            fmax(0, be_json_number_at(json_object_get(study->facts, rival->group),
                                      be_fact_key(rival->label, "allowance_ns").text));
    const be_interval ratio = be_duel_of(&allowed, ours).ratio,
                      short_of = {ratio.median * target, ratio.low * target, ratio.high * target};
    return (be_peer_result){be_inverse(ratio), 1 / short_of.median,
                            (be_peer_outcome)(be_outcome_by(short_of, 1) - BE_SLOWER)};
}

void be_present_peers(be_section *section) {
    const char *const *outcomes = be_peer_outcome_names;
    const be_study *study = section->study;
    be_rows chart = {.x = {.label = "breakeven's speed-up", .unit = BE_UNIT_TIMES},
                     .note_heading = "speed-up, target",
                     .level = 1};
    json_t *rows =
        be_table(section, "Against peers and floors",
                 "contest\trival\tits time\tours\tspeed-up (95% interval)\ttarget\toutcome");
    unsigned counts[BE_PEER_OUTCOMES] = {0};
    BE_EACH_MEASUREMENT(m, study) {
        const double target = be_peer_target(study, m);
        const be_measurement *ours = our_best(study, m->race);
        if (target <= 0 || !ours)
            continue;
        const be_peer_result result = be_peer_judge(study, ours, m);
        const be_interval gain = result.gain;
        const be_peer_outcome outcome = result.outcome;
        counts[outcome]++;
        const be_text speedup = be_format_number(gain.median), wanted = be_format_number(target);
        be_row(rows, "%s\t%s\t%s\t%s\t%s× (%s–%s)\t%s×\t%s", m->group, m->label,
               be_format_ns(m->time.median).text, be_format_ns(ours->time.median).text,
               speedup.text, be_format_number(gain.low).text, be_format_number(gain.high).text,
               wanted.text, outcomes[outcome]);
        be_rows_add(&chart,
                    (be_chart_row){.label = be_textf("%s: %s", m->group, m->label),
                                   .note = be_textf("%s×, %s×: %s", speedup.text, wanted.text,
                                                    outcomes[outcome]),
                                   .colour = (const char *[]){BE_WINE, BE_GREY, BE_INDIGO}[outcome],
                                   .value = gain});
    }
    be_rows_draw(&chart, section, "", "breakeven against its peers and the hardware's floors");
    be_headline(section, "targets met: %u; within noise: %u; missed: %u", counts[2], counts[1],
                counts[0]);
    section->table_is_answer = true;
}
