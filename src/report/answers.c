#include "report/answers.h"

#include "report/rows.h"
#include "report/verdicts.h"

static const struct {
    const char *name;
    unsigned traits;
} families[BE_FAMILIES] = {{"new threads", BE_CREATES_THREADS},
                           {"a pool", BE_ON_PLACED_THREADS},
                           {"OpenMP", BE_PRAGMA},
                           {"GPU", BE_TAKES_STREAMS}};

static const char *const half_names[] = {"warm", "fresh"};

double be_serial_ns_at(const be_study *study, uint64_t size) {
    const be_measurement *below = NULL, *above = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number != 0 || !be_on_curve(m) || !m->size)
            continue;
        below = m->size <= size && (!below || m->size > below->size) ? m : below;
        above = m->size >= size && (!above || m->size < above->size) ? m : above;
    }
    if (!below || !above || below->size == above->size)
        return below ? below->time.median : above ? above->time.median : 0;
    const double along =
        log((double)size / (double)below->size) / log((double)above->size / (double)below->size);
    return below->time.median * pow(above->time.median / below->time.median, along);
}

/* For data in host memory, at the largest size that was measured undisturbed. */
static const be_measurement *recommended(const be_study *study) {
    be_timing timings[BE_MAX_CONFIGS];
    size_t count = 0;
    uint64_t size = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (!be_on_curve(m) || be_is_disturbed(&m->samples) || m->size < size ||
            be_config_traits(&m->config) &
                (BE_NEEDS_DEVICE_DATA | BE_NEEDS_NEW_PROCESS | BE_NEEDS_PROFILE))
            continue;
        count = m->size > size ? 0 : count;
        size = m->size;
        if (count < BE_MAX_CONFIGS)
            timings[count++] = (be_timing){&m->config, m->time.median, m};
    }
    /* If the fastest is noisy, it ties with serial even where others clearly win. */
    size_t winners = 0;
    const be_measurement *serial =
        count && timings->measured->number == 0 ? timings->measured : NULL;
    for (size_t i = 1; serial && i < count; i++)
        if (timings[i].measured->race == serial->race &&
            be_outcome_of(be_duel_of(serial, timings[i].measured).ratio) == BE_FASTER)
            timings[winners++] = timings[i];
    return count ? timings[be_recommend(timings, winners ? winners : count)].measured : NULL;
}

void be_note_answers(const be_judgements *judgements, be_section *section) {
    be_break_evens *answers = section->answers;
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        for (size_t family = 0; family < BE_FAMILIES; family++) {
            if (judged->pair.best_cpu ||
                !be_config_is(be_judged_config(judged), families[family].traits) ||
                !be_judged_leads(judgements, judged))
                continue;
            answers->crossings[family] = judged->crossing;
            answers->use = answers->use ? answers->use : recommended(section->study);
            answers->study = section->study;
        }
    }
}

bool be_is_answered(const be_config *config) {
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (be_config_is(config, families[family].traits))
            return true;
    return false;
}

size_t be_count_answered(const be_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->results->count; i++)
        count += report->sections[i].answers->study != NULL;
    return count;
}

static bool was_raced(const be_crossing *crossing) {
    return crossing->largest.challenger != NULL;
}

static bool has_family(const be_report *report, size_t family) {
    for (size_t i = 0; i < report->results->count; i++)
        if (was_raced(&report->sections[i].answers->crossings[family]))
            return true;
    return false;
}

/* It lost at low and won at high, once. */
static bool is_unconfirmed(const be_crossing *crossing) {
    return crossing->verdict == BE_UNCLEAR && crossing->low && crossing->high &&
           !crossing->withheld;
}

static be_text brief_cell(const be_crossing *crossing) {
    if (!was_raced(crossing))
        return be_textf("–");
    if (crossing->verdict == BE_CROSSES)
        return be_textf("%s%s%s",
                        crossing->low ? be_format_count((double)crossing->size).text : "up",
                        crossing->until ? " to " : "",
                        crossing->until ? be_format_count((double)crossing->until).text : "");
    if (is_unconfirmed(crossing))
        return be_textf("≤%s?", be_format_count((double)crossing->high).text);
    return be_textf("%s", be_verdict_names[crossing->verdict]);
}

static be_text full_cell(const be_crossing *crossing) {
    if (!was_raced(crossing) || crossing->verdict == BE_NEVER)
        return brief_cell(crossing);
    if (is_unconfirmed(crossing))
        return be_textf("%s–%s, unconfirmed", be_format_count((double)crossing->low).text,
                        be_format_count((double)crossing->high).text);
    if (crossing->verdict == BE_UNCLEAR)
        return be_textf("unclear: %s", be_unclear_text(crossing).text);
    return be_textf("%s: %s",
                    crossing->verdict == BE_ALWAYS ? be_verdict_names[BE_ALWAYS]
                                                   : be_format_crossing(crossing, "").text,
                    crossing->largest.challenger->label);
}

static be_text use_cell(const be_break_evens *answers) {
    return answers->use ? be_textf("at %s: %s", be_format_count((double)answers->use->size).text,
                                   answers->use->label)
                        : be_textf("no advice: disturbed");
}

static be_text row_name(const be_section *section, size_t half) {
    return be_textf("%s%s%s", section->study->name, section->has_fresh ? ", " : "",
                    section->has_fresh ? half_names[half] : "");
}

static void add_answers(json_t *rows, const be_report *report, const be_section *section,
                        size_t half, bool brief) {
    const be_break_evens *answers = &section->answers[half];
    be_path row = be_pathf("%s (%s)", brief ? section->study->name : row_name(section, half).text,
                           section->study->items);
    for (size_t family = 0; family < BE_FAMILIES; family++) {
        if (!has_family(report, family))
            continue;
        row = be_pathf("%s\t%s", row.text,
                       (brief ? brief_cell : full_cell)(&answers->crossings[family]).text);
        if (brief && section->has_fresh)
            row = be_pathf("%s / %s", row.text, brief_cell(&answers[1].crossings[family]).text);
    }
    if (answers->study)
        be_row(rows, "%s\t%s", row.text, use_cell(answers).text);
}

json_t *be_answer_rows(const be_report *report, bool brief) {
    json_t *rows = json_array();
    be_text heading = {"workload"};
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (has_family(report, family))
            be_text_add(&heading, "\t%s", families[family].name);
    bool halves = false;
    for (size_t i = 0; i < report->results->count; i++)
        halves |= report->sections[i].has_fresh;
    be_row(rows, "%s\twhat to use%s", heading.text, brief && halves ? ", warm" : "");
    for (size_t i = 0; i < report->results->count; i++)
        for (size_t half = 0; half < (brief ? 1 : BE_COUNT(half_names)); half++)
            add_answers(rows, report, &report->sections[i], half, brief);
    return rows;
}

static bool has_point(const be_crossing *crossing) {
    return was_raced(crossing) && crossing->verdict == BE_CROSSES && crossing->low;
}

json_t *be_answer_sentences(const be_section *section) {
    json_t *sentences = json_array();
    for (size_t half = 0; half < BE_COUNT(half_names); half++) {
        const be_break_evens *answers = &section->answers[half];
        be_text list = {""};
        for (size_t family = 0; answers->study && family < BE_FAMILIES; family++) {
            const be_crossing *crossing = &answers->crossings[family];
            if (was_raced(crossing))
                be_text_add(&list, "%s%s %s%s", *list.text ? ", " : "", families[family].name,
                            has_point(crossing) ? "from " : "", brief_cell(crossing).text);
        }
        if (*list.text)
            be_row(sentences, "%s%sthe %s it takes to beat serial code: %s. What to use %s",
                   section->has_fresh ? half_names[half] : "", section->has_fresh ? " data, " : "",
                   section->study->items, list.text, use_cell(answers).text);
    }
    return sentences;
}

/* "never: new threads, GPU" for the families that get no line. */
static be_text without_points(const be_break_evens *answers) {
    be_text text = {""};
    for (be_verdict verdict = 0; verdict < BE_COUNT(be_verdict_names); verdict++) {
        const be_text start =
            be_textf("%s%s: ", *text.text ? "; " : "",
                     verdict == BE_CROSSES ? "at first" : be_verdict_names[verdict]);
        const char *link = start.text;
        for (size_t family = 0; family < BE_FAMILIES; family++) {
            const be_crossing *crossing = &answers->crossings[family];
            if (was_raced(crossing) && !has_point(crossing) && !is_unconfirmed(crossing) &&
                crossing->verdict == verdict)
                be_text_add(&text, "%s%s", link, families[family].name), link = ", ";
        }
    }
    return text;
}

static void add_points(be_rows *chart, const be_break_evens *answers) {
    for (size_t family = 0; family < BE_FAMILIES; family++) {
        const be_crossing *crossing = &answers->crossings[family];
        if (has_point(crossing) || is_unconfirmed(crossing))
            be_rows_dot(
                chart, families[family].name, be_executor_with(families[family].traits)->colour,
                (be_interval){has_point(crossing) ? be_serial_ns_at(answers->study, crossing->size)
                                                  : NAN,
                              be_serial_ns_at(answers->study, crossing->low),
                              be_serial_ns_at(answers->study, crossing->high)});
    }
}

void be_plot_answers(be_report *report) {
    be_rows chart = {
        .x = {.label = "the serial code's time at the break-even", .unit = BE_UNIT_NS}};
    json_t *links = json_array();
    for (size_t i = 0; i < report->results->count; i++) {
        const be_section *section = &report->sections[i];
        for (size_t half = 0; half < BE_COUNT(half_names) && chart.count < BE_MAX_ROWS; half++) {
            if (!section->answers[half].study)
                continue;
            be_rows_add(&chart, (be_chart_row){.label = row_name(section, half),
                                               .note = without_points(&section->answers[half])});
            add_points(&chart, &section->answers[half]);
            be_row(links, "s%zu%s", i, half ? "-fresh" : "");
        }
    }
    json_object_set_new(report->overview.findings, "links", links);
    if (chart.span_count && be_count_answered(report) > 1)
        be_rows_draw(&chart, &report->overview, "",
                     "How much work it takes to beat serial code; a bare line is unconfirmed");
}
