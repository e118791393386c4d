#include "report/sections/answers.h"

#include "report/plot/rows.h"
#include "report/sections/patterns.h"
#include "report/sections/verdicts.h"

static const char *const pattern_names[] = {"warm", "fresh"};

double be_serial_ns_at(const be_study *study, uint64_t size, bool cycle) {
    const be_measurement *below = NULL, *above = NULL;
    BE_EACH_MEASUREMENT(m, study) {
        if (m->number != 0 || !be_on_curve(m) || !m->size)
            continue;
        below = m->size <= size && (!below || m->size > below->size) ? m : below;
        above = m->size >= size && (!above || m->size < above->size) ? m : above;
    }
    if (!below && !above)
        return 0;
    below = below ? below : above, above = above ? above : below;
    const double low_ns = cycle ? be_samples_cycle(&below->samples).median : below->time.median,
                 high_ns = cycle ? be_samples_cycle(&above->samples).median : above->time.median,
                 span = log((double)above->size / (double)below->size);
    return span > 0 ? low_ns * pow(high_ns / low_ns, log((double)size / (double)below->size) / span)
                    : low_ns;
}

static bool is_offered(const be_measurement *m) {
    return be_on_curve(m) && !be_is_disturbed(&m->samples) &&
           be_runs_on_host_data(be_executor_of(&m->config));
}

/* For data in host memory, at the largest size at which the most configs were measured. */
static const be_measurement *recommended(const be_study *study) {
    be_timing timings[BE_MAX_CONFIGS];
    const be_measurement *best = NULL;
    size_t count = 0, most = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (is_offered(m) && count < BE_MAX_CONFIGS)
            timings[count++] = (be_timing){&m->config, m->level_ns, m};
        if (m + 1 < study->measurements + study->count && m[1].race == m->race)
            continue;
        if (count && count >= most)
            best = timings[be_recommend(timings, count)].measured, most = count;
        count = 0;
    }
    return best;
}

void be_note_answers(const be_judgements *judgements, be_section *section) {
    be_break_evens *answers = section->answers;
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        const unsigned family = be_family_of(be_judged_config(judged));
        if (family == BE_FAMILIES || judged->pair.best_cpu || !be_judged_leads(judgements, judged))
            continue;
        answers->crossings[family] = judged->crossing;
        answers->use = answers->use ? answers->use : recommended(section->study);
        answers->study = section->study;
    }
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
           !crossing->withheld && !be_is_range(crossing);
}

static bool has_point(const be_crossing *crossing) {
    return was_raced(crossing) && crossing->verdict == BE_CROSSES && crossing->low;
}

static be_text count_text(uint64_t size) {
    return be_format_count((double)size);
}

static be_text brief_cell(const be_crossing *crossing) {
    const be_close *close = &crossing->close;
    if (!was_raced(crossing))
        return be_textf("–");
    if (be_is_range(crossing) && close->above == BE_FASTER)
        return be_textf("%s–%s (±%.0f%%)", count_text(close->from).text, count_text(close->to).text,
                        be_close_percent(close));
    if (crossing->verdict == BE_NEVER || be_is_range(crossing))
        return be_never_text(crossing);
    if (crossing->verdict == BE_CROSSES)
        return be_textf("%s%s%s", crossing->low ? count_text(crossing->size).text : "up",
                        crossing->until ? " to " : "",
                        crossing->until ? count_text(crossing->until).text : "");
    if (is_unconfirmed(crossing))
        return be_textf("≤%s?", count_text(crossing->high).text);
    return be_textf("%s", be_verdict_names[crossing->verdict]);
}

static be_text full_cell(const be_crossing *crossing) {
    if (!was_raced(crossing) || crossing->verdict == BE_NEVER)
        return brief_cell(crossing);
    const char *label = crossing->largest.challenger->label;
    if (be_is_range(crossing))
        return be_textf("%s: %s", be_range_text(crossing, be_executor_serial.name).text, label);
    if (is_unconfirmed(crossing))
        return be_textf("%s–%s, unconfirmed", count_text(crossing->low).text,
                        count_text(crossing->high).text);
    if (crossing->verdict == BE_UNCLEAR)
        return be_textf("unclear: %s", be_unclear_text(crossing).text);
    return be_textf("%s: %s",
                    crossing->verdict == BE_ALWAYS ? be_verdict_names[BE_ALWAYS]
                                                   : be_format_crossing(crossing, "").text,
                    label);
}

/* A mark for a fresh break-even that lies below the warm one, which a reader would not expect. */
static const char *mark_of(const be_section *section, size_t pattern, size_t family) {
    const be_crossing *warm = &section->answers[0].crossings[family],
                      *fresh = &section->answers[1].crossings[family];
    if (!pattern || !has_point(warm) || !has_point(fresh) || fresh->size >= warm->size)
        return "";
    return fresh->high <= warm->low ? " †" : " *";
}

static be_text use_cell(const be_break_evens *answers) {
    return answers->use ? be_textf("at %s: %s", be_format_count((double)answers->use->size).text,
                                   answers->use->label)
                        : be_textf("no advice: disturbed");
}

static be_text row_name(const be_section *section, size_t pattern) {
    return be_textf("%s%s%s", section->study->name, section->has_fresh ? ", " : "",
                    section->has_fresh ? pattern_names[pattern] : "");
}

static void add_answers(json_t *rows, const be_report *report, const be_section *section,
                        size_t pattern, be_text (*cell)(const be_crossing *)) {
    const be_break_evens *answers = &section->answers[pattern];
    be_path row = be_pathf("%s (%s)", row_name(section, pattern).text, section->study->items);
    if (cell == brief_cell && section->has_fresh)
        row = pattern ? be_pathf("  fresh")
                      : be_pathf("%s (%s)", section->study->name, section->study->items);
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (has_family(report, family))
            row = be_pathf("%s\t%s%s", row.text, cell(&answers->crossings[family]).text,
                           mark_of(section, pattern, family));
    if (answers->study)
        be_row(rows, "%s\t%s", row.text, use_cell(answers).text);
}

static json_t *table_of(const be_report *report, be_text (*cell)(const be_crossing *)) {
    json_t *rows = json_array();
    be_text heading = {"workload"};
    for (size_t i = 0; cell == brief_cell && i < report->results->count; i++)
        if (report->sections[i].has_fresh)
            heading = be_textf("workload, warm");
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (has_family(report, family))
            be_text_add(&heading, "\t%s", be_families[family].name);
    be_row(rows, "%s\twhat to use", heading.text);
    for (size_t i = 0; i < report->results->count; i++)
        for (size_t pattern = 0; pattern < BE_COUNT(pattern_names); pattern++)
            add_answers(rows, report, &report->sections[i], pattern, cell);
    return rows;
}

/* Each is given if the table has its sign. */
static const char *const legends[][2] = {
    {"", "Each is for the count that beats serial soonest. The GPU's time includes its copies. "
         "One-off costs are left out."},
    {"  fresh", BE_PATTERNS_EXPLAINED},
    {"±", "A range with ±5% is within 5% of serial at those sizes, and faster above them."},
    {"≤", "With a ?, it won at that size and lost below, but that is unconfirmed."},
    {" *", "* Below the warm size, but their intervals overlap, so that may be chance."},
    {" †", "† Below the warm size: there, writing and reading the data cost serial more than they "
           "cost this."},
};

static json_t *notes_for(const json_t *rows) {
    json_t *notes = json_array();
    for (size_t i = 0; i < BE_COUNT(legends); i++) {
        bool used = false;
        const json_t *row;
        BE_JSON_EACH(row, rows) {
            used |= strstr(json_string_value(row), legends[i][0]) != NULL;
        }
        if (used)
            be_row(notes, "%s", legends[i][1]);
    }
    return notes;
}

/* A sentence for each pattern. */
static void digest(be_section *section) {
    for (size_t pattern = 0; pattern < BE_COUNT(pattern_names); pattern++) {
        const be_break_evens *answers = &section->answers[pattern];
        be_path list = {""};
        for (size_t family = 0; answers->study && family < BE_FAMILIES; family++) {
            const be_crossing *crossing = &answers->crossings[family];
            const bool range = be_is_range(crossing);
            if (was_raced(crossing))
                list =
                    be_pathf("%s%s%s %s%s", list.text, *list.text ? "; " : "",
                             be_families[family].name, has_point(crossing) && !range ? "from " : "",
                             range ? be_range_text(crossing, be_executor_serial.name).text
                                   : brief_cell(crossing).text);
        }
        if (*list.text)
            be_row(section->digest, "%s%sthe %s it takes to beat serial code: %s. What to use %s",
                   section->has_fresh ? pattern_names[pattern] : "",
                   section->has_fresh ? " data, " : "", section->study->items, list.text,
                   use_cell(answers).text);
    }
}

/* "new threads, GPU: never up to 100M" for the families that get no line. */
static be_text without_points(const be_break_evens *answers) {
    be_text text = {""}, last = {""};
    for (size_t family = 0; family < BE_FAMILIES; family++) {
        const be_crossing *crossing = &answers->crossings[family];
        if (!was_raced(crossing) || has_point(crossing) || is_unconfirmed(crossing))
            continue;
        const be_text cell = brief_cell(crossing);
        if (*last.text && strcmp(cell.text, last.text) != 0)
            be_text_add(&text, ": %s; ", last.text);
        else if (*last.text)
            be_text_add(&text, ", ");
        be_text_add(&text, "%s", be_families[family].name);
        last = cell;
    }
    return *last.text ? be_textf("%s: %s", text.text, last.text) : text;
}

static void add_points(be_rows *chart, const be_break_evens *answers) {
    for (size_t family = 0; family < BE_FAMILIES; family++) {
        const be_crossing *crossing = &answers->crossings[family];
        const be_study *study = answers->study;
        if (has_point(crossing) || is_unconfirmed(crossing))
            be_rows_dot(chart, be_families[family].name, be_families[family].executor->colour,
                        (be_interval){has_point(crossing)
                                          ? be_serial_ns_at(study, crossing->size, false)
                                          : NAN,
                                      be_serial_ns_at(study, crossing->low, false),
                                      be_serial_ns_at(study, crossing->high, false)});
    }
}

/* Every break-even on one axis of serial time. Its finding "links" gets, for each row, the id of
 * its place in the page. */
static void plot_overview(be_report *report) {
    be_rows chart = {
        .x = {.label = "the serial code's time at the break-even", .unit = BE_UNIT_NS}};
    json_t *links = json_array();
    for (size_t i = 0; i < report->results->count; i++) {
        const be_section *section = &report->sections[i];
        for (size_t pattern = 0; pattern < BE_COUNT(pattern_names) && chart.count < BE_MAX_ROWS;
             pattern++) {
            if (!section->answers[pattern].study)
                continue;
            be_rows_add(&chart, (be_chart_row){.label = row_name(section, pattern),
                                               .note = without_points(&section->answers[pattern])});
            add_points(&chart, &section->answers[pattern]);
            be_row(links, "s%zu%s", i, pattern ? "-fresh" : "");
        }
    }
    json_object_set_new(report->overview.findings, "links", links);
    if (chart.span_count && report->answered > 1)
        be_rows_draw(&chart, &report->overview, "",
                     "How much work it takes to beat serial code; a bare line is unconfirmed");
}

void be_present_answers(be_report *report) {
    for (size_t i = 0; i < report->results->count; i++) {
        report->answered += report->sections[i].answers->study != NULL;
        digest(&report->sections[i]);
    }
    report->brief_answers = table_of(report, brief_cell);
    report->answers = table_of(report, full_cell);
    report->brief_notes = notes_for(report->brief_answers);
    report->answer_notes = notes_for(report->answers);
    plot_overview(report);
}
