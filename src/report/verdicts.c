#include "report/verdicts.h"

#include <math.h>

/* A few disturbed races are left out. Many leave nothing to build on. */
static be_judgement judge(be_pair pair, const be_duels *all) {
    const be_duels calm = be_duels_calm(all);
    be_judgement judged = {.pair = pair, .withheld = 2 * calm.count < all->count};
    const be_duels *shown = judged.withheld ? all : &calm;
    size_t last = shown->count - 1;
    while (last > 0 && shown->at[last - 1].size == shown->at[last].size)
        last--;
    judged.smallest = shown->at[0].size;
    judged.largest = shown->at[last];
    judged.disturbed_above = judged.largest.size < all->at[all->count - 1].size;
    if (judged.withheld)
        return judged;
    judged.crossing = be_crossing_find(&calm);
    /* A claim for every size needs a calm race at the end where it is most likely to fail. */
    if (judged.crossing.verdict == BE_NEVER && judged.disturbed_above)
        judged.crossing = (be_crossing){.verdict = BE_UNCLEAR, .low = judged.largest.size};
    if (judged.crossing.verdict == BE_ALWAYS && judged.smallest > all->at[0].size)
        judged.crossing = (be_crossing){.verdict = BE_UNCLEAR, .high = judged.smallest};
    const double one_off_ns = be_phases_total(&judged.largest.challenger->one_off);
    if (one_off_ns > 0)
        judged.calls_to_repay = be_calls_to_repay(&judged.largest, one_off_ns);
    return judged;
}

void be_judge(const be_study *study, be_judgements *judgements) {
    be_pair pairs[2 * BE_MAX_ENTRANTS];
    const size_t count = be_pairs_list(study, pairs);
    judgements->count = 0;
    for (size_t i = 0; i < count; i++) {
        be_duels duels;
        be_pair_duels(study, pairs[i], &duels);
        if (duels.count)
            judgements->at[judgements->count++] = judge(pairs[i], &duels);
    }
}

static int rank(const be_crossing *crossing) {
    switch (crossing->verdict) {
    case BE_ALWAYS:
        return 0;
    case BE_CROSSES:
        return crossing->until ? 2 : 1;
    case BE_UNCLEAR:
        return 3;
    default:
        return 4;
    }
}

bool be_judged_better(const be_judgement *a, const be_judgement *b) {
    if (rank(&a->crossing) != rank(&b->crossing))
        return rank(&a->crossing) < rank(&b->crossing);
    if (a->crossing.size != b->crossing.size)
        return a->crossing.size < b->crossing.size;
    if (a->crossing.verdict == BE_UNCLEAR && a->crossing.high != b->crossing.high)
        return a->crossing.high - 1 < b->crossing.high - 1; /* no win at all goes last */
    return a->largest.ratio.median < b->largest.ratio.median;
}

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

static be_text unclear_text(const be_judgement *judged) {
    const be_crossing *crossing = &judged->crossing;
    if (judged->withheld)
        return be_textf("withheld, as the machine was disturbed");
    if (crossing->low && crossing->high)
        return be_textf("lost at %s and won at %s, unconfirmed", count_text(crossing->low).text,
                        count_text(crossing->high).text);
    if (crossing->low)
        return be_textf("loses up to %s, %s above", count_text(crossing->low).text,
                        judged->disturbed_above && crossing->low == judged->largest.size
                            ? "and the machine was disturbed"
                            : "no clear lead");
    if (crossing->high)
        return be_textf("first wins at %s, with no clear loss below",
                        count_text(crossing->high).text);
    return be_textf("no clear difference");
}

static be_text range_tried(const be_judgement *judged) {
    if (judged->smallest == judged->largest.size)
        return count_text(judged->smallest);
    return be_textf("%s to %s", count_text(judged->smallest).text,
                    count_text(judged->largest.size).text);
}

static const char *baseline_text(const be_judgement *judged) {
    return judged->pair.best_cpu ? "the best CPU choice" : "serial";
}

be_text be_verdict_sentence(const be_judgement *judged, const char *items) {
    const be_text who = be_config_phrase(&judged->largest.challenger->config);
    const char *whom = baseline_text(judged);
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
        if (judged->largest.challenger->config.executor == &be_executor_auto &&
            judged->crossing.high && !judged->crossing.low)
            return be_textf("%s against %s %s", who.text, whom, unclear_text(judged).text);
        return be_textf("%s against %s is unclear: %s", who.text, whom, unclear_text(judged).text);
    }
}

static bool leads_its_executor(const be_judgements *all, const be_judgement *judged) {
    const be_judgement *best = NULL;
    for (const be_judgement *other = all->at; other < all->at + all->count; other++)
        if (other->pair.best_cpu == judged->pair.best_cpu &&
            other->largest.challenger->config.executor ==
                judged->largest.challenger->config.executor &&
            (!best || be_judged_better(other, best)))
            best = other;
    return best == judged;
}

static be_text brief(const be_judgement *judged) {
    const be_config *config = &judged->largest.challenger->config;
    const be_verdict verdict = judged->crossing.verdict;
    if (verdict == BE_NEVER || verdict == BE_UNCLEAR)
        return be_textf("%s", judged->withheld ? "withheld" : be_verdict_names[verdict]);
    const unsigned count = config->executor->threaded   ? config->threads
                           : config->executor->streamed ? config->streams
                                                        : 0;
    const bool pageable = config->executor->streamed && config->memory != BE_MEMORY_PINNED;
    const be_text with =
        be_textf(", %u %s%s%s", count, config->executor->threaded ? "thread" : "stream",
                 count == 1 ? "" : "s", pageable ? ", pageable" : "");
    return be_textf(
        "%s%s", verdict == BE_ALWAYS ? "always" : be_format_crossing(&judged->crossing, "").text,
        count ? with.text : "");
}

/* With threads in the race, beating serial is not the GPU's real test, so it is no headline. */
static void say(const be_judgements *all, const be_judgement *judged, be_section *section) {
    const be_judgement *next = judged + 1;
    const bool outranked = next < all->at + all->count && next->pair.best_cpu;
    const be_text text = be_verdict_sentence(judged, section->study->items);
    (outranked ? be_remark : be_headline)(section, "%s", text.text);
    if (!outranked)
        json_object_set_new(section->break_evens, judged->largest.challenger->config.executor->name,
                            be_json_text(brief(judged).text));
}

static be_text break_even_cell(const be_judgement *judged) {
    switch (judged->crossing.verdict) {
    case BE_CROSSES:
        return be_format_crossing(&judged->crossing, "");
    case BE_UNCLEAR:
        return unclear_text(judged);
    default:
        return be_textf("tried %s", range_tried(judged).text);
    }
}

void be_present_verdicts(const be_judgements *judgements, be_section *section) {
    if (judgements->count == 0)
        return;
    json_t *rows = be_table(section, "Break-even points",
                            "challenger\tagainst\tverdict\tfrom (95% interval)\tat the largest "
                            "size\tone-off costs repaid after");
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        if (leads_its_executor(judgements, judged))
            say(judgements, judged, section);
        const double calls = judged->calls_to_repay;
        be_row(rows, "%s\t%s\t%s\t%s\t%s× as fast\t%s%s", judged->largest.challenger->label,
               judged->pair.best_cpu ? "best CPU" : "serial",
               be_verdict_names[judged->crossing.verdict], break_even_cell(judged).text,
               be_format_number(1 / judged->largest.ratio.median).text,
               calls > 0 ? be_format_count(calls).text : "",
               calls > 1    ? " calls"
               : calls == 1 ? " call"
                            : "");
    }
}

json_t *be_verdicts_to_json(const be_judgements *judgements) {
    json_t *list = json_array();
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        const be_config *config = &judged->largest.challenger->config;
        const be_crossing *crossing = &judged->crossing;
        json_array_append_new(
            list,
            json_pack(
                "{ss ss si si ss? ss so so so so so sf so sb}", "baseline",
                judged->pair.best_cpu ? "best-cpu" : "serial", "challenger", config->executor->name,
                "threads", (int)config->threads, "streams", (int)config->streams, "memory",
                config->executor->streamed ? be_memory_names[config->memory] : NULL, "verdict",
                be_verdict_names[crossing->verdict], "size", be_json_size(crossing->size), "low",
                be_json_size(crossing->low), "high", be_json_size(crossing->high), "until",
                be_json_size(crossing->until), "largest_size", be_json_size(judged->largest.size),
                "speedup_at_largest", 1 / judged->largest.ratio.median, "repaid_after_calls",
                be_json_size((uint64_t)fmin(judged->calls_to_repay, 1e15)), "withheld",
                judged->withheld));
    }
    return list;
}
