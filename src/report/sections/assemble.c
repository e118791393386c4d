#include "report/sections/assemble.h"

#include "records/cuda_cost.h"
#include "report/plot/gnuplot.h"
#include "report/sections/answers.h"

#include <stdlib.h>

enum { LONGEST_SUBJECTS = 250 }; /* in bytes, after which the rest are only counted */

/* The value under a key, which is made empty if it is new. */
static json_t *entry(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new(object, key, json_object());
    return json_object_get(object, key);
}

/* Subjects are keys, and so are the places of each. */
static be_path subjects_text(json_t *subjects) {
    be_path text = {""};
    const char *what, *place;
    json_t *places, *unused;
    size_t left = json_object_size(subjects);
    json_object_foreach(subjects, what, places) {
        if (strlen(text.text) > LONGEST_SUBJECTS)
            return be_pathf("%s; and %zu more", text.text, left);
        left--;
        text = be_pathf("%s%s%s", text.text, *text.text ? "; " : "", what);
        const char *link = " in ";
        json_object_foreach(places, place, unused) {
            text = be_pathf("%s%s%s", text.text, link, place);
            link = ", ";
        }
    }
    return text;
}

static bool never_ran(const be_results *results, const be_executor *executor) {
    for (size_t i = 0; i < results->count; i++) {
        BE_EACH_MEASUREMENT(m, &results->studies[i]) {
            if (be_executor_of(&m->config) == executor)
                return false;
        }
    }
    return true;
}

/* A missing GPU leaves the same note in every study, and is worth one line. */
static void gather_notes(be_report *report) {
    json_t *by_reason = json_object(), *whats;
    for (size_t i = 0; i < report->results->count; i++) {
        const be_study *study = &report->results->studies[i];
        const json_t *note;
        BE_JSON_EACH(note, study->notes) {
            const char *what = be_json_string_at(note, "what"),
                       *why = be_json_string_at(note, "why");
            const bool whole = strcmp(what, study->name) == 0;
            const be_text placed =
                be_textf("%s%s%s", whole ? "" : study->name, whole ? "" : ", ", what);
            if (strcmp(be_json_string_at(note, "type"), "failed") == 0) {
                be_row(report->failures, "%s: %s", placed.text, why);
                continue;
            }
            const be_executor *executor = be_executor_find(what);
            json_t *places = entry(entry(by_reason, why),
                                   executor || report->results->count == 1 ? what : placed.text);
            if (executor && !never_ran(report->results, executor))
                entry(places, study->name);
        }
    }
    const char *why;
    json_object_foreach(by_reason, why, whats) {
        be_row(report->omissions, "Skipped %s: %s", subjects_text(whats).text, why);
    }
    json_decref(by_reason);
}

static void gather_warnings(be_report *report) {
    const be_results *results = report->results;
    size_t samples = 0, flagged = 0, unpinned = 0, few = 0;
    const char *cause = BE_ANY_DISTURBANCE;
    for (size_t i = 0; i < results->count; i++) {
        const char *known = be_json_string_at(results->studies[i].facts, "disturbed_by");
        cause = *known ? known : cause;
        BE_EACH_MEASUREMENT(m, &results->studies[i]) {
            samples += m->samples.count;
            flagged += be_flagged_count(&m->samples);
            unpinned += m->config.executor && m->config.pin != BE_PIN_NONE && !m->placed;
            few += m->config.executor && !be_is_replicated(&m->samples);
        }
    }
    if (json_object_get(json_object_get(results->header, "options"), "--quick"))
        be_row(report->warnings, "This run was quick and rough. Without --quick it tries larger "
                                 "sizes, and confirms more.");
    if (!results->finished)
        be_row(report->warnings,
               "These results are incomplete: the run did not reach its end. "
               "'experiments', 'sweep' and a command's 'tune' go on with --resume.");
    else if (be_results_failure(results))
        be_row(report->warnings,
               "These results are incomplete: something failed, and the conclusions "
               "cover only what was measured.");
    if (flagged * 20 > samples &&
        !(results->count == 1 && report->sections->rough && !report->answered))
        be_row(report->warnings, "%.0f%% of the samples were taken while %s took time away.",
               100.0 * (double)flagged / (double)samples, cause);
    if (few && be_results_complete(results) && be_json_number_at(results->header, "version") > 1)
        be_row(report->warnings, "In %zu measurements " BE_FEW_PROCESSES ".", few);
    if (unpinned)
        be_row(report->warnings,
               "Threads could not be bound in %zu measurements, which are recorded as unpinned.",
               unpinned);
}

static void gather_readings(be_report *report) {
    json_t *said = json_object(), *unused;
    for (size_t i = 0; i < report->results->count; i++) {
        const be_section *section = &report->sections[i];
        if (section->has_fresh)
            entry(said, BE_PATTERNS_EXPLAINED);
        BE_EACH_MEASUREMENT(m, section->study) {
            if (*m->runtime && m->config.executor)
                entry(said, be_pathf("%s ran on %s.", m->config.executor,
                                     be_runtime_text(m, report->results->header).text)
                                .text);
        }
    }
    const char *sentence;
    json_object_foreach(said, sentence, unused) {
        be_row(report->notes, "%s", sentence);
    }
    json_decref(said);
}

be_status be_report_build(be_report *report, const be_results *results, be_canvas canvas,
                          void (*present)(be_section *section), be_error *error) {
    be_section *sections = calloc(results->count + 1, sizeof *sections);
    if (!sections)
        return BE_NO_MEMORY(error);
    *report = (be_report){.results = results,
                          .canvas = canvas,
                          .sections = sections,
                          .notes = json_array(),
                          .warnings = json_array(),
                          .omissions = json_array(),
                          .failures = json_array()};

    be_share_cuda_cost(results);
    for (size_t i = 0; i < results->count; i++) {
        be_section_init(&sections[i], &results->studies[i], &report->canvas);
        present(&sections[i]);
        if (results->studies[i].count && !sections[i].has_all_times)
            be_tabulate_measurements(&sections[i]);
    }
    static const be_study overview = {.name = "overview"};
    be_section_init(&report->overview, &overview, &report->canvas);
    be_present_answers(report);
    be_canvas_finish(&report->canvas);
    gather_readings(report);
    gather_notes(report);
    gather_warnings(report);
    return BE_OK;
}

void be_report_free(be_report *report) {
    for (size_t i = 0; i < report->results->count; i++)
        be_section_free(&report->sections[i]);
    be_section_free(&report->overview);
    free(report->sections);
    json_decref(report->brief_answers);
    json_decref(report->brief_notes);
    json_decref(report->answers);
    json_decref(report->answer_notes);
    json_decref(report->notes);
    json_decref(report->warnings);
    json_decref(report->omissions);
    json_decref(report->failures);
}
