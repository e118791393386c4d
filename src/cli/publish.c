#include "cli/publish.h"

#include "cli/command.h"
#include "experiments/experiment.h"
#include "report/html/html.h"
#include "report/html/page.h"
#include "report/sections/assemble.h"
#include "report/terminal/terminal.h"

#include <unistd.h>

static json_t *section_to_json(const be_section *section) {
    const be_study *study = section->study;
    json_t *json = json_pack("{ss sO sO sO}", "name", study->name, "summary", section->headlines,
                             "plots", section->plots, "notes", study->notes);
    json_object_set_new(json, "kind", json_string(study->kind));
    json_object_update(json, section->findings);
    return json;
}

/* A sweep over several counts of callers is a study for each, and a last one that compares them. */
static json_t *joined_to_json(const be_report *report) {
    json_t *first = section_to_json(&report->sections[0]);
    if (report->results->count == 1)
        return first;
    json_t *json = json_deep_copy(first), *summary = json_array(), *line;
    json_decref(first);
    for (size_t i = 0; i < report->results->count; i++) {
        BE_JSON_EACH(line, report->sections[i].headlines) {
            be_row(summary, "%s: %s", report->sections[i].study->name, json_string_value(line));
        }
    }
    for (size_t i = 1; i < report->results->count; i++) {
        json_t *more = section_to_json(&report->sections[i]);
        json_t *patterns[][2] = {{json, more},
                                 {json_object_get(json, "fresh"), json_object_get(more, "fresh")}};
        for (size_t pattern = 0; pattern < BE_COUNT(patterns); pattern++)
            for (const char *const *key = (const char *[]){"break_even", "measurements", "summary",
                                                           "plots", "notes", NULL};
                 *key; key++)
                json_array_extend(json_object_get(patterns[pattern][0], *key),
                                  json_object_get(patterns[pattern][1], *key));
        if (strcmp(report->sections[i].study->kind, BE_CALLERS_KIND) == 0)
            json_object_update(json, report->sections[i].findings);
        json_decref(more);
    }
    json_object_set_new(json, "summary", summary);
    return json;
}

static json_t *report_to_json(const be_report *report, const cli_publication *how) {
    const bool one_study = how->one_study;
    const be_results *results = report->results;
    json_t *json = one_study ? joined_to_json(report) : json_pack("{s[]}", "experiments");
    for (size_t i = 0; !one_study && i < results->count; i++)
        json_array_append_new(json_object_get(json, "experiments"),
                              section_to_json(&report->sections[i]));
    json_object_update_new(
        json, json_pack("{sO? sO? sb sO}", "seed", json_object_get(results->header, "seed"),
                        "machine", json_object_get(results->header, "machine"), "complete",
                        be_results_complete(results), "warnings", report->warnings));
    json_object_set(json, "options", json_object_get(results->header, "options"));
    if (how->profile)
        json_object_set_new(json, "profile", be_json_text(how->profile));
    return json;
}

static void print_text(const be_report *report, const cli_publication *how, bool written) {
    const be_results *results = report->results;
    if (!how->in_full && !how->one_study && report->answered > 1 &&
        strcmp(results->studies[results->count - 1].kind, BE_CALLERS_KIND) != 0)
        be_print_answers(stdout, report);
    else
        be_print_summary(stdout, report, how->one_study, how->in_full || how->one_study);
    if (written)
        printf("\nResults, %u plot%s and " BE_REPORT_FILE " are in %s\n", report->canvas.drawn,
               report->canvas.drawn == 1 ? "" : "s", how->folder);
    if (how->profile)
        printf("The profile is %s\n", how->profile);
}

static void print_failures(const be_report *report) {
    fflush(stdout);
    const json_t *failure;
    BE_JSON_EACH(failure, report->failures) {
        cli_say("%s", json_string_value(failure));
    }
}

static be_status outcome(const be_report *report, const cli_publication *how, be_error *error) {
    const be_canvas *canvas = &report->canvas;
    if (canvas->status != BE_OK && canvas->redraws)
        return BE_FAIL(error, BE_FAILED, "%s. The earlier plots and " BE_REPORT_FILE " are kept.",
                       canvas->error.message);
    if (canvas->status != BE_OK) {
        const be_status status =
            BE_FAIL(error, BE_FAILED, "%s. The data is kept: 'breakeven report %s' draws it later.",
                    canvas->error.message, how->folder);
        if (canvas->status != BE_UNAVAILABLE || how->redraw)
            return status;
        cli_say("%s", error->message);
    }
    if (json_array_size(report->failures) && !how->redraw)
        return BE_FAIL(error, BE_FAILED, "not everything succeeded; what was finished is %s",
                       how->folder ? "kept" : "shown");
    return BE_OK;
}

be_status cli_publish(const be_results *results, const cli_publication *how, be_error *error) {
    be_report report;
    const bool redraws = how->redraw && how->folder &&
                         access(be_pathf("%s/" BE_REPORT_FILE, how->folder).text, F_OK) == 0;
    BE_TRY(be_report_build(
        &report, results,
        (be_canvas){
            .folder = how->folder, .style = how->style, .redraws = redraws, .no_json = !how->json},
        be_present_study, error));
    const be_status drawn = report.canvas.status;
    if (how->folder && !be_results_complete(results) &&
        access(be_pathf("%s/" BE_PREVIOUS_FILE, how->folder).text, F_OK) == 0)
        be_row(report.warnings, "The run before this one is kept in " BE_PREVIOUS_FILE
                                ", which 'report' can draw too.");
    be_status status =
        how->folder && (drawn == BE_OK || !redraws) ? be_write_html(&report, error) : BE_OK;
    if (!how->json)
        print_text(&report, how,
                   how->folder && status == BE_OK &&
                       (drawn == BE_OK || (drawn == BE_UNAVAILABLE && !how->redraw)));
    else if (cli_print_json(report_to_json(&report, how), error) != BE_OK)
        status = BE_FAILED;
    print_failures(&report);
    if (status == BE_OK)
        status = outcome(&report, how, error);
    be_report_free(&report);
    return status;
}
