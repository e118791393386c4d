#include "report/sections/between_gate.h"

#include "base/shell.h"
#include "stats/gate.h"
#include "stats/switches.h"

/* A cost beyond this comes from a metric that is zero, or has changed its sign. */
static const double no_ratio = 1e8;

/* What was measured, as --expect takes it. */
static be_path measured_expectation(const be_study *study) {
    be_switches switches;
    be_switches_find(study, &switches);
    be_path text = {""};
    for (const be_switch *next = switches.at; next < switches.at + switches.count; next++)
        text = be_pathf("%s%s%s", text.text,
                        next > switches.at ? be_textf(",%llu,", (unsigned long long)next->from).text
                                           : "",
                        be_alternative_name(study, next->number).text);
    return text;
}

be_status be_gate_sentence(const be_study *study, be_error *sentence) {
    const be_gate gate = be_gate_of(study);
    const double percent = 100 * (be_expected_margin(study) - 1);
    const be_text expected = be_alternative_name(study, gate.expected),
                  best = be_alternative_name(study, gate.best);
    const be_text cost = isinf(gate.cost.median) ? be_textf("%.100s has dropped out", expected.text)
                         : gate.cost.median > no_ratio
                             ? be_textf("%.100s is worse than %.100s", expected.text, best.text)
                             : be_textf("%.80s is %s× (%s–%s) as bad as %.80s", expected.text,
                                        be_format_number(gate.cost.median).text,
                                        be_format_number(gate.cost.low).text,
                                        be_format_number(gate.cost.high).text, best.text);
    if (gate.verdict == BE_GATE_STALE)
        return BE_FAIL(sentence, BE_FAILED,
                       "--expect is stale: at size %llu, %s, which is over --fail-above %g%%. "
                       "Better is --expect %.500s",
                       (unsigned long long)gate.size, cost.text, percent,
                       be_shell_word(measured_expectation(study).text).text);
    if (gate.verdict == BE_GATE_UNDECIDED)
        return BE_FAIL(sentence, BE_UNAVAILABLE,
                       "--expect cannot be judged for noise: at size %llu, %s, which may be over "
                       "--fail-above %g%%. Raise --budget, or use a quieter machine",
                       (unsigned long long)gate.size, cost.text, percent);
    return BE_FAIL(sentence, BE_OK, "--expect holds: following it costs under %g%% at every size",
                   percent);
}

void be_present_gate(be_section *section) {
    static const char *const verdicts[] = {
        [BE_GATE_HOLDS] = "holds", [BE_GATE_UNDECIDED] = "undecided", [BE_GATE_STALE] = "stale"};
    const be_study *study = section->study;
    if (!json_object_get(study->facts, "expect") || !study->count || be_study_is_spoilt(study))
        return;
    const be_gate gate = be_gate_of(study);
    be_error sentence;
    be_gate_sentence(study, &sentence);
    be_headline(section, "%s", sentence.message);
    json_object_set_new(section->findings, "expect",
                        json_pack("{ss so so so}", "verdict", verdicts[gate.verdict], "size",
                                  be_json_size(gate.size), "cost", be_json_number(gate.cost.median),
                                  "measured", be_json_text(measured_expectation(study).text)));
}
