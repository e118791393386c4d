#include "report/sections/answers.h"

#include "report/plot/rows.h"
#include "report/sections/advice.h"
#include "report/sections/verdicts.h"
#include "stats/pairs.h"

#include <ctype.h>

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

static bool is_offered(const be_study *study, const be_measurement *m) {
    return be_on_curve(m) && !be_is_withheld(study, m) &&
           be_runs_on_host_data(be_executor_of(&m->config));
}

/* For data in host memory, at the largest size at which the most configs were measured. */
static const be_measurement *recommended(const be_study *study) {
    be_timing timings[BE_MAX_CONFIGS];
    const be_measurement *best = NULL;
    size_t count = 0, most = 0;
    BE_EACH_MEASUREMENT(m, study) {
        if (is_offered(study, m) && count < BE_MAX_CONFIGS)
            timings[count++] = (be_timing){&m->config, be_paired_ns(study, m), m};
        if (m + 1 < study->measurements + study->count && m[1].race == m->race)
            continue;
        if (count && count >= most)
            best = timings[be_recommend(timings, count)].measured, most = count;
        count = 0;
    }
    return best;
}

static be_break_evens break_evens_from(const be_study *study, const be_judgements *judgements) {
    be_break_evens answers = {0};
    for (const be_judgement *judged = judgements->at; judged < judgements->at + judgements->count;
         judged++) {
        const unsigned family = be_family_of(be_judged_config(judged));
        if (family == BE_FAMILIES || judged->pair.best_cpu || !be_judged_leads(judgements, judged))
            continue;
        answers.crossings[family] = judged->crossing;
        answers.study = study;
    }
    answers.use = answers.study ? recommended(study) : NULL;
    return answers;
}

be_break_evens be_break_evens_of(const be_study *study) {
    be_judgements judgements;
    be_judge(study, &judgements);
    return break_evens_from(study, &judgements);
}

void be_note_answers(const be_judgements *judgements, be_section *section) {
    *section->answers = break_evens_from(section->study, judgements);
    section->withheld |= section->answers->study && !section->answers->use;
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

static be_text cell_of(const be_crossing *crossing, bool in_full) {
    const be_text text = be_break_even_text(crossing, in_full);
    return in_full && was_raced(crossing) && crossing->verdict != BE_NEVER
               ? be_textf("%s: %s", text.text, crossing->largest.challenger->label)
               : text;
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
    return be_textf("%s%s%s%s", section->study->name, section->has_fresh ? ", " : "",
                    section->has_fresh ? pattern_names[pattern] : "",
                    section->rough ? ", rough" : "");
}

static void add_answers(json_t *rows, const be_report *report, const be_section *section,
                        size_t pattern, bool in_full) {
    const be_break_evens *answers = &section->answers[pattern];
    be_path row = in_full
                      ? be_pathf("%s (%s)", row_name(section, pattern).text, section->study->items)
                      : be_pathf("%s", row_name(section, pattern).text);
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (has_family(report, family))
            row = be_pathf("%s\t%s%s", row.text, cell_of(&answers->crossings[family], in_full).text,
                           mark_of(section, pattern, family));
    if (answers->study)
        be_row(rows, "%s%s%s", row.text, in_full ? "\t" : "",
               in_full ? use_cell(answers).text : "");
}

static json_t *table_of(const be_report *report, bool in_full) {
    json_t *rows = json_array();
    be_text heading = {"workload"};
    for (size_t family = 0; family < BE_FAMILIES; family++)
        if (has_family(report, family))
            be_text_add(&heading, "\t%s", be_families[family].name);
    be_row(rows, "%s%s", heading.text, in_full ? "\twhat to use" : "");
    for (size_t i = 0; i < report->results->count; i++)
        for (size_t pattern = BE_COUNT(pattern_names); pattern--;)
            add_answers(rows, report, &report->sections[i], pattern, in_full);
    return rows;
}

/* Each is given if the table has its sign. */
static const char *const legends[][2] = {
    {"", "Each is for the count that beats serial soonest. One-off costs are left out."},
    {"\tGPU", "The GPU's time includes its copies."},
    {", fresh", BE_PATTERNS_EXPLAINED},
    {"\tunclear",
     "Unclear above a size: it loses up to there. Unclear below one: it wins from there."},
    {"unconfirmed",
     "Unconfirmed: it lost at one size and won at the other, but was not measured there again."},
    {", rough", "Rough: measured while something else took the CPUs."},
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
    for (size_t pattern = BE_COUNT(pattern_names); pattern--;) {
        const be_break_evens *answers = &section->answers[pattern];
        be_path list = {""};
        for (size_t family = 0; answers->study && family < BE_FAMILIES; family++)
            if (was_raced(&answers->crossings[family]))
                list = be_pathf("%s%s%s: %s", list.text, *list.text ? "; " : "",
                                be_families[family].name,
                                be_break_even_text(&answers->crossings[family], false).text);
        if (*list.text)
            be_row(section->digest, "%s%sthe %s it takes to beat serial code%s. %c%s",
                   section->has_fresh ? be_textf("on %s", pattern_names[pattern]).text : "",
                   section->has_fresh ? " data, " : "", section->study->items,
                   section->rough ? ", roughly" : "", toupper(*list.text), list.text + 1);
    }
}

/* The empty workload needs no advice. */
static bool has_data(const be_measurement *use) {
    return use && (use->input_bytes || use->output_bytes);
}

/* The same choice as in the table's last column. */
static void advise(be_section *section) {
    const be_measurement *first = NULL;
    for (size_t pattern = BE_COUNT(pattern_names); pattern--;) {
        const be_measurement *use = section->answers[pattern].use;
        if (!has_data(use))
            continue;
        be_row(section->advice, "%s%s data, at %s: %s", section->rough ? "roughly, on " : "on ",
               be_case_of(use), be_format_items(use->size, section->study->items).text, use->label);
        if (!first && *section->workload.text)
            be_row(section->advice, BE_RUN_IT "%s",
                   be_run_command(section->workload.text, use).text);
        first = use;
    }
}

/* "new threads, GPU: never up to 100M" for the families that get no line. */
static be_text without_points(const be_break_evens *answers) {
    be_text text = {""}, last = {""};
    for (size_t family = 0; family < BE_FAMILIES; family++) {
        const be_crossing *crossing = &answers->crossings[family];
        if (!was_raced(crossing) || has_point(crossing) || is_unconfirmed(crossing))
            continue;
        const be_text cell = be_break_even_text(crossing, false);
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
        for (size_t pattern = BE_COUNT(pattern_names); pattern-- && chart.count < BE_MAX_ROWS;) {
            if (!section->answers[pattern].study)
                continue;
            be_rows_add(&chart, (be_chart_row){.label = row_name(section, pattern),
                                               .note = without_points(&section->answers[pattern])});
            add_points(&chart, &section->answers[pattern]);
            be_row(links, "s%zu%s", i, !pattern && section->has_fresh ? "-warm" : "");
        }
    }
    json_object_set_new(report->overview.findings, "links", links);
    if (chart.span_count && report->answered > 1)
        be_rows_draw(&chart, &report->overview, "",
                     "How much work it takes to beat serial code; a bare line is unconfirmed");
}

/* The terminal has no room for the table's last column, and gets only its first pattern. */
static void advise_briefly(const be_report *report) {
    for (size_t pattern = BE_COUNT(pattern_names); pattern--;) {
        be_path list = {""};
        const be_measurement *last = NULL;
        for (const be_section *s = report->sections; s < report->sections + report->results->count;
             s++) {
            const be_measurement *use = s->answers[pattern].use;
            if (!has_data(use))
                continue;
            list = be_pathf("%s%s%s %s", list.text, last ? "; " : "", s->study->name,
                            use_cell(&s->answers[pattern]).text);
            last = use;
        }
        if (last) {
            be_row(report->brief_notes, "What to use on %s data: %s.", be_case_of(last), list.text);
            return;
        }
    }
}

void be_present_answers(be_report *report) {
    for (size_t i = 0; i < report->results->count; i++) {
        report->answered += report->sections[i].answers->study != NULL;
        digest(&report->sections[i]);
        advise(&report->sections[i]);
    }
    report->brief_answers = table_of(report, false);
    report->answers = table_of(report, true);
    report->brief_notes = notes_for(report->brief_answers);
    advise_briefly(report);
    report->answer_notes = notes_for(report->answers);
    plot_overview(report);
}
