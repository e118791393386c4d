#include "report/sections/verdicts.h"

#include "runtime/label.h"

#include <math.h>

static be_text count_text(uint64_t size) {
    return be_format_count((double)size);
}

static be_text from_text(const be_crossing *crossing, bool with_interval) {
    be_text text =
        be_textf("from %s", crossing->low ? count_text(crossing->size).text : "the smallest");
    if (crossing->low && with_interval)
        be_text_add(&text, " (%s–%s)", count_text(crossing->low).text,
                    count_text(crossing->high).text);
    if (crossing->until)
        be_text_add(&text, " to %s", count_text(crossing->until).text);
    return text;
}

static be_text range_text(const be_close *close, const char *whom) {
    return be_textf(
        "within %.0f%%%s%s %s%s%s", ceil(100 * (close->within - 1)), *whom ? " of " : "", whom,
        close->to > close->from ? be_textf("from %s to ", count_text(close->from).text).text
                                : "at ",
        count_text(close->to).text,
        close->above == BE_FASTER   ? ", faster above"
        : close->above == BE_SLOWER ? ", slower above"
                                    : ", the largest tried");
}

static be_text unclear_text(const be_crossing *crossing) {
    if (crossing->low && crossing->high)
        return be_textf("%s–%s, unconfirmed", count_text(crossing->low).text,
                        count_text(crossing->high).text);
    if (crossing->low)
        return be_textf("%s above %s",
                        crossing->disturbed_above && crossing->low == crossing->largest.size
                            ? "disturbed"
                            : "unclear",
                        count_text(crossing->low).text);
    if (crossing->high)
        return be_textf("unclear below %s", count_text(crossing->high).text);
    return be_textf("unclear");
}

be_text be_break_even_text(const be_crossing *crossing, bool with_interval) {
    if (!crossing->largest.challenger)
        return be_textf("–");
    if (be_is_range(crossing))
        return range_text(&crossing->close, "");
    switch (crossing->verdict) {
    case BE_CROSSES:
        return from_text(crossing, with_interval);
    case BE_ALWAYS:
        return be_textf("always");
    case BE_NEVER:
        return be_textf("never up to %s", count_text(crossing->largest.size).text);
    default:
        return unclear_text(crossing);
    }
}

be_text be_pair_sentence(const be_crossing *crossing, const char *who, const char *whom) {
    const be_text tried = be_textf("%s to %s", count_text(crossing->smallest).text,
                                   count_text(crossing->largest.size).text);
    if (be_is_range(crossing))
        return be_textf("%s is %s", who, range_text(&crossing->close, whom).text);
    switch (crossing->verdict) {
    case BE_CROSSES:
        return be_textf("%s beats %s %s", who, whom, be_break_even_text(crossing, true).text);
    case BE_ALWAYS:
        return be_textf("%s always beats %s (tried %s)", who, whom, tried.text);
    case BE_NEVER:
        return be_textf("%s never beats %s (tried %s)", who, whom, tried.text);
    default:
        return be_textf("the break-even of %s against %s: %s", who, whom,
                        unclear_text(crossing).text);
    }
}

static const char *baseline_text(const be_judgement *judged) {
    return judged->pair.best_cpu ? "the best CPU choice" : be_executors[0]->name;
}

be_text be_verdict_sentence(const be_judgement *judged) {
    return be_pair_sentence(&judged->crossing,
                            be_config_label(be_judged_config(judged), BE_LABEL_SENTENCE).text,
                            baseline_text(judged));
}

/* With threads in the race, beating serial is not the GPU's real test, so it is no headline. */
static void say(const be_judgements *all, const be_judgement *judged, be_section *section) {
    const be_judgement *next = judged + 1;
    const bool outranked = next < all->at + all->count && next->pair.best_cpu;
    if (!outranked)
        be_restate(section, "%s", be_verdict_sentence(judged).text);
}

static be_text verdict_cells(const be_judgement *judged) {
    const be_duel *largest = &judged->crossing.largest;
    return be_textf("%s\t%s× at %s", be_break_even_text(&judged->crossing, true).text,
                    be_format_number(1 / largest->ratio.median).text,
                    count_text(largest->size).text);
}

static be_text fresh_cells(const be_judgements *fresh, be_pair pair) {
    for (const be_judgement *judged = fresh->at; judged < fresh->at + fresh->count; judged++)
        if (judged->pair.challenger == pair.challenger && judged->pair.best_cpu == pair.best_cpu)
            return be_textf("%s\t", verdict_cells(judged).text);
    return be_textf("%s", fresh->count ? "–\t–\t" : "");
}

static void tabulate(const be_judgements *judgements, be_section *section) {
    be_judgements fresh = {0};
    if (section->study->fresh)
        be_judge(section->study->fresh, &fresh);
    json_t *rows = be_table(
        section,
        be_textf("From how many %s each beats serial code, with 95%% intervals",
                 section->study->items)
            .text,
        fresh.count ? "\ton fresh data\tspeed-up\ton warm data\tspeed-up\twarm calls to repay"
                    : "\tbreak-even\tspeed-up\tcalls to repay");
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++)
        be_row(rows, "%s%s\t%s%s\t%s", judged->crossing.largest.challenger->label,
               judged->pair.best_cpu ? ", against the best CPU" : "",
               fresh_cells(&fresh, judged->pair).text, verdict_cells(judged).text,
               judged->calls_to_repay > 0 ? be_format_count(judged->calls_to_repay).text : "–");
}

void be_present_verdicts(const be_judgements *judgements, be_section *section) {
    if (judgements->count && !section->is_fresh)
        tabulate(judgements, section);
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        section->withheld |= judged->crossing.withheld;
        if (be_judged_leads(judgements, judged))
            say(judgements, judged, section);
    }
}

json_t *be_crossing_to_json(const be_crossing *crossing) {
    const be_close *close = &crossing->close;
    json_t *range = be_is_range(crossing)
                        ? json_pack("{so so sf sb}", "from", be_json_size(close->from), "to",
                                    be_json_size(close->to), "within", close->within - 1,
                                    "faster_above", close->above == BE_FASTER)
                        : NULL;
    return json_pack(
        "{ss so so so so so sf sf sb so?}", "verdict", be_verdict_names[crossing->verdict], "size",
        be_json_size(crossing->size), "low", be_json_size(crossing->low), "high",
        be_json_size(crossing->high), "until", be_json_size(crossing->until), "largest_size",
        be_json_size(crossing->largest.size), "speedup_at_largest",
        1 / be_call_ratio(&crossing->largest), "cycle_speedup_at_largest",
        1 / crossing->largest.ratio.median, "withheld", crossing->withheld, "close", range);
}

json_t *be_verdicts_to_json(const be_judgements *judgements) {
    json_t *list = json_array();
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        const be_config *config = be_judged_config(judged);
        json_t *json = json_pack(
            "{ss ss si si ss? so}", "baseline",
            judged->pair.best_cpu ? "best-cpu" : be_executors[0]->name, "challenger",
            config->executor, "threads", (int)config->threads, "streams", (int)config->streams,
            "memory", be_config_has(config, BE_TAKES_STREAMS) ? config->memory : NULL,
            "repaid_after_calls", be_json_size((uint64_t)fmin(judged->calls_to_repay, 1e15)));
        json_object_update_new(json, be_crossing_to_json(&judged->crossing));
        json_array_append_new(list, json);
    }
    return list;
}
