#include "report/sections/verdicts.h"

#include "runtime/label.h"

#include <math.h>

static be_text count_text(uint64_t size) {
    return be_format_count((double)size);
}

be_text be_format_crossing(const be_crossing *crossing, const char *items) {
    if (!crossing->low)
        return be_textf("the smallest size tried to %s", count_text(crossing->until).text);
    return be_textf("%s%s%s (%s–%s)%s%s", count_text(crossing->size).text, *items ? " " : "", items,
                    count_text(crossing->low).text, count_text(crossing->high).text,
                    crossing->until ? " to " : "",
                    crossing->until ? count_text(crossing->until).text : "");
}

double be_close_percent(const be_close *close) {
    return ceil(100 * (close->within - 1));
}

be_text be_range_text(const be_crossing *crossing, const char *whom) {
    const be_close *close = &crossing->close;
    return be_textf(
        "within %.0f%% of %s %s%s%s%s", be_close_percent(close), whom,
        close->to > close->from ? be_textf("from %s to ", count_text(close->from).text).text
                                : "at ",
        count_text(close->to).text, close->above == BE_TIED ? ", the largest size tried" : "",
        close->above == BE_FASTER   ? ", faster above"
        : close->above == BE_SLOWER ? ", slower above"
                                    : "");
}

be_text be_never_text(const be_crossing *crossing) {
    return be_textf("never up to %s", count_text(crossing->largest.size).text);
}

be_text be_unclear_text(const be_crossing *crossing) {
    if (crossing->withheld)
        return be_textf("withheld, as the machine was disturbed");
    if (crossing->low && crossing->high)
        return be_textf("lost at %s and won at %s, unconfirmed", count_text(crossing->low).text,
                        count_text(crossing->high).text);
    if (crossing->low)
        return be_textf("loses up to %s, %s above", count_text(crossing->low).text,
                        crossing->disturbed_above && crossing->low == crossing->largest.size
                            ? "and the machine was disturbed"
                            : "no clear lead");
    if (crossing->high)
        return be_textf("first wins at %s, with no clear loss below",
                        count_text(crossing->high).text);
    return be_textf("no clear difference");
}

be_text be_pair_sentence(const be_crossing *crossing, const char *who, const char *whom) {
    const be_text tried = be_textf("%s to %s", be_format_count((double)crossing->smallest).text,
                                   be_format_count((double)crossing->largest.size).text);
    if (be_is_range(crossing))
        return be_textf("%s is %s", who, be_range_text(crossing, whom).text);
    switch (crossing->verdict) {
    case BE_CROSSES:
        return be_textf("the break-even is at a size of %s: from there %s beats %s",
                        be_format_crossing(crossing, "").text, who, whom);
    case BE_ALWAYS:
        return be_textf("%s is ahead of %s at every size tried (%s)", who, whom, tried.text);
    case BE_NEVER:
        return be_textf("%s never beats %s (tried %s)", who, whom, tried.text);
    default:
        return be_textf("the break-even of %s against %s is unclear: %s", who, whom,
                        be_unclear_text(crossing).text);
    }
}

static be_text range_tried(const be_judgement *judged) {
    if (judged->crossing.smallest == judged->crossing.largest.size)
        return count_text(judged->crossing.smallest);
    return be_textf("%s to %s", count_text(judged->crossing.smallest).text,
                    count_text(judged->crossing.largest.size).text);
}

static const char *baseline_text(const be_judgement *judged) {
    return judged->pair.best_cpu ? "the best CPU choice" : be_executors[0]->name;
}

be_text be_verdict_sentence(const be_judgement *judged, const char *items) {
    const be_text who = be_config_label(be_judged_config(judged), BE_LABEL_SENTENCE);
    const char *whom = baseline_text(judged);
    if (be_is_range(&judged->crossing))
        return be_textf("%s is %s", who.text, be_range_text(&judged->crossing, whom).text);
    switch (judged->crossing.verdict) {
    case BE_CROSSES:
        return be_textf("%s beats %s from %s%s", who.text, whom,
                        be_format_crossing(&judged->crossing, items).text,
                        judged->crossing.until ? ", with no clear lead beyond" : "");
    case BE_ALWAYS:
        return be_textf("%s is ahead of %s at every size tried (%s)", who.text, whom,
                        range_tried(judged).text);
    case BE_NEVER:
        return be_textf("%s never beats %s (tried %s)", who.text, whom, range_tried(judged).text);
    default:
        /* Below its first threshold a profile picks serial code, so it has no loss to cross from.
         */
        if (be_executor_of(be_judged_config(judged))->pick && judged->crossing.high &&
            !judged->crossing.low)
            return be_textf("%s against %s %s", who.text, whom,
                            be_unclear_text(&judged->crossing).text);
        return be_textf("%s against %s is unclear: %s", who.text, whom,
                        be_unclear_text(&judged->crossing).text);
    }
}

static be_text fresh_clause(const be_judgements *fresh, const be_judgement *warm) {
    for (const be_judgement *judged = fresh->at; judged < fresh->at + fresh->count; judged++) {
        const be_config *config = be_judged_config(judged);
        if (judged->pair.best_cpu != warm->pair.best_cpu || !be_judged_leads(fresh, judged) ||
            strcmp(config->executor, be_judged_config(warm)->executor) != 0)
            continue;
        const be_crossing *crossing = &judged->crossing;
        if (crossing->verdict == BE_NEVER)
            return be_textf("; fresh: %s", be_never_text(crossing).text);
        if (crossing->verdict == BE_UNCLEAR && !be_is_range(crossing))
            return be_textf("; fresh: unclear, %s", be_unclear_text(&judged->crossing).text);
        const bool other = judged->pair.challenger != warm->pair.challenger;
        const be_text answer = be_is_range(crossing)
                                   ? be_range_text(crossing, baseline_text(judged))
                               : crossing->verdict == BE_CROSSES
                                   ? be_textf("from %s", be_format_crossing(crossing, "").text)
                                   : be_textf("%s", be_verdict_names[crossing->verdict]);
        return be_textf("; fresh: %s%s%s",
                        other ? be_config_label(config, BE_LABEL_SENTENCE).text : "",
                        other ? " " : "", answer.text);
    }
    return (be_text){""};
}

/* With threads in the race, beating serial is not the GPU's real test, so it is no headline. */
static void say(const be_judgements *all, const be_judgements *fresh, const be_judgement *judged,
                be_section *section) {
    const be_judgement *next = judged + 1;
    const bool outranked = next < all->at + all->count && next->pair.best_cpu;
    const be_text text = be_verdict_sentence(judged, section->study->items),
                  clause = fresh_clause(fresh, judged);
    if (!section->is_fresh)
        (outranked ? be_remark : be_headline)(section, "%s%s%s", text.text,
                                              !*clause.text ? ""
                                              : judged->crossing.verdict == BE_UNCLEAR ||
                                                      be_is_range(&judged->crossing)
                                                  ? " (warm)"
                                                  : " when warm",
                                              clause.text);
}

static be_text break_even_cell(const be_judgement *judged) {
    if (be_is_range(&judged->crossing))
        return be_range_text(&judged->crossing, "it");
    switch (judged->crossing.verdict) {
    case BE_CROSSES:
        return be_format_crossing(&judged->crossing, "");
    case BE_UNCLEAR:
        return be_unclear_text(&judged->crossing);
    default:
        return be_textf("tried %s", range_tried(judged).text);
    }
}

static be_text verdict_cells(const be_judgement *judged) {
    return be_textf("%s\t%s\t%s× as fast",
                    be_is_range(&judged->crossing) ? "close"
                    : judged->crossing.verdict == BE_NEVER
                        ? be_never_text(&judged->crossing).text
                        : be_verdict_names[judged->crossing.verdict],
                    break_even_cell(judged).text,
                    be_format_number(1 / judged->crossing.largest.ratio.median).text);
}

static be_text fresh_cells(const be_judgements *fresh, be_pair pair) {
    for (const be_judgement *judged = fresh->at; judged < fresh->at + fresh->count; judged++)
        if (judged->pair.challenger == pair.challenger && judged->pair.best_cpu == pair.best_cpu)
            return be_textf("\t%s", verdict_cells(judged).text);
    return be_textf("%s", fresh->count ? "\tdoes not apply\t–\t–" : "");
}

void be_present_verdicts(const be_judgements *judgements, be_section *section) {
    if (judgements->count == 0)
        return;
    be_judgements fresh = {0};
    if (section->study->fresh)
        be_judge(section->study->fresh, &fresh);
    const char *heading = fresh.count
                              ? "warm\tfrom (95% interval)\tat the largest size\tfresh\tfrom (95% "
                                "interval)\tat the largest size\twarm, one-off costs"
                              : "verdict\tfrom (95% interval)\tat the largest size\tone-off costs";
    json_t *rows =
        section->is_fresh
            ? NULL
            : be_table(section, "Break-even points",
                       be_textf("challenger\tagainst\t%s repaid there after", heading).text);
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        if (be_judged_leads(judgements, judged))
            say(judgements, &fresh, judged, section);
        const double calls = judged->calls_to_repay;
        be_row(rows, "%s\t%s\t%s%s\t%s%s", judged->crossing.largest.challenger->label,
               judged->pair.best_cpu ? "best CPU" : be_executors[0]->name,
               verdict_cells(judged).text, fresh_cells(&fresh, judged->pair).text,
               calls > 0 ? be_format_count(calls).text : "",
               calls > 1    ? " calls"
               : calls == 1 ? " call"
                            : "");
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
