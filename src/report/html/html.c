#include "report/html/html.h"

#include "report/html/explorer.h"
#include "report/html/figure.h"
#include "report/html/section.h"
#include "report/machine.h"

enum { LONGEST_SUBJECT = 60 }; /* in bytes, after which a heading ends with the word */

/* Those of the first table, which stand above it. */
static const char first_terms[] =
    "<p class=note>A <em>break-even</em> is the size from which a way of running is faster than "
    "serial code. "
    "<em>New threads</em> (“spawn”) are created and joined in every call. A <em>pool</em>'s "
    "threads are created once, and wait "
    "for each call. A <em>stream</em> is a queue of copies and kernels on the GPU.</p>\n";

static const char other_terms[] =
    "<dl class='terms note'>\n"
    "<dt>compact, scatter<dd>threads pinned to neighbouring cores, or spread over the NUMA nodes\n"
    "<dt>pinned, pageable<dd>host memory that is page-locked for fast copies, and ordinary memory "
    "that is staged through such. <em>Pageable-plain</em> is left to cudaMemcpy\n"
    "<dt>cold GPU<dd>a whole process, with CUDA's start-up\n"
    "<dt>resident, hybrid<dd>the data is on the GPU already; the CPU and the GPU share a job\n"
    "<dt>one-off costs<dd>starting threads, starting and ending CUDA, device memory and "
    "page-locking\n"
    "<dt>disturbed, flagged<dd>measured while something else took the CPUs\n"
    "</dl>\n";

static void write_answers(FILE *out, const be_report *report) {
    if (report->answered == 0)
        return;
    fputs(first_terms, out);
    const json_t *plot = json_array_get(report->overview.plots, 0);
    if (plot)
        be_page_figure(out, report->canvas.folder, plot,
                       json_object_get(report->overview.findings, "links"));
    fputs("<h2 id=answers>" BE_ANSWERS_TITLE "</h2>\n", out);
    be_page_table(out, "Break-even points", report->answers, true);
    be_page_sentences(out, "<p class=note>", report->answer_notes, "</p>");
}

static const json_t *advice_of(const be_section *section) {
    return section->recommends ? section->headlines : section->advice;
}

static bool has_advice(const be_report *report) {
    for (size_t i = 0; i < report->results->count; i++)
        if (json_array_size(advice_of(&report->sections[i])))
            return true;
    return false;
}

/* The workloads come first, as in the table. */
static void write_advice(FILE *out, const be_report *report) {
    fputs("<section id=advice><h2>What to use</h2>\n", out);
    for (int others = 0; others < 2; others++) {
        for (const be_section *s = report->sections; s < report->sections + report->results->count;
             s++) {
            if (s->recommends != others || !json_array_size(advice_of(s)))
                continue;
            be_page_text(out, "<h3>", s->study->name, "</h3>\n<ul class=findings>\n");
            be_page_sentences(out, "<li>", advice_of(s), "");
            fputs("</ul>\n", out);
        }
    }
    fputs("</section>\n", out);
}

static void write_machine(FILE *out, const be_report *report) {
    fputs("<details><summary>The machine, and what was skipped</summary>\n", out);
    json_t *rows = be_machine_rows(json_object_get(report->results->header, "machine"));
    be_page_table(out, "Machine", rows, false);
    json_decref(rows);
    be_page_sentences(out, "<p class=note>", report->omissions, "</p>");
    fputs("</details>\n", out);
}

static void write_contents(FILE *out, const be_report *report, bool has_explorer) {
    fprintf(out,
            "<a class=back href=#contents>Contents</a>\n<nav id=contents "
            "aria-label=Contents>%s%s%s<a href=#experiments>The experiments</a></nav>\n",
            report->answered ? "<a href=#answers>Break-even points</a>" : "",
            has_explorer ? "<a href=#explorer>Try it: who wins?</a>" : "",
            has_advice(report) ? "<a href=#advice>What to use</a>" : "");
}

static void list_experiments(FILE *out, const be_report *report) {
    fputs("<nav id=experiments aria-label=Experiments>\n<h2>The experiments</h2>\n<dl>\n", out);
    for (size_t i = 0; i < report->results->count; i++) {
        fprintf(out, "<dt><a href=#s%zu>", i);
        be_page_text(out, "", report->sections[i].study->name, "</a>");
        be_page_text(out, "<dd>", report->sections[i].question.text, "\n");
    }
    fputs("</dl>\n</nav>\n", out);
}

static void write_origin(FILE *out, const json_t *header) {
    be_page_text(out, "<p class=note>Measured on ",
                 be_machine_brief(json_object_get(header, "machine")).text, ", at ");
    be_page_text(out, "", be_json_string_at(header, "started"), ".");
    fputs(" Times are medians; bands and brackets are 95% intervals. A speed-up is the median of "
          "the ratios round by round, so it can differ from the ratio of two medians.</p>\n",
          out);
}

/* The user's own command, or else what was measured. */
static be_path heading_of(const be_report *report) {
    const json_t *options = json_object_get(report->results->header, "options");
    const char *command = be_json_string_at(options, "the command"),
               *subject = *command ? command : be_json_string_at(options, "subject");
    const size_t length = strlen(subject) > LONGEST_SUBJECT
                              ? LONGEST_SUBJECT + strcspn(subject + LONGEST_SUBJECT, " ")
                              : strlen(subject);
    return be_pathf("%.*s%s%s%s", (int)length, subject, subject[length] ? " …" : "",
                    length ? ": " : "", report->sections->question.text);
}

static void write_notes(FILE *out, const be_report *report) {
    write_origin(out, report->results->header);
    const json_t *note;
    BE_JSON_EACH(note, report->notes) {
        if (!report->answered || strcmp(json_string_value(note), BE_PATTERNS_EXPLAINED) != 0)
            be_page_text(out, "<p class=note>", json_string_value(note), "</p>\n");
    }
    write_machine(out, report);
}

static void write_many(FILE *out, const be_report *report) {
    const size_t count = report->results->count;
    json_t *sweeps = be_explorer_sweeps(report->results);
    if (count > 1)
        write_contents(out, report, json_array_size(sweeps) > 0);
    write_answers(out, report);
    be_write_explorer(out, sweeps);
    json_decref(sweeps);
    if (report->answered)
        fputs(other_terms, out);
    if (has_advice(report))
        write_advice(out, report);
    if (count > 1)
        list_experiments(out, report);
    write_notes(out, report);
    if (count > 1)
        be_page_command(out, be_json_string_at(report->results->header, "command"));
    for (size_t i = 0; i < count; i++)
        be_page_section(out, &report->sections[i], i);
}

be_status be_write_html(const be_report *report, be_error *error) {
    be_draft page;
    const be_section *first = report->sections;
    const bool alone = report->results->count == 1 && first->recommends && !report->answered;
    BE_TRY(be_page_open(&page, report->canvas.folder,
                        alone ? heading_of(report).text : "When does parallel work pay?", error));
    FILE *out = page.stream;
    be_page_sentences(out, "<p class=warning>Failed: ", report->failures, "</p>");
    if (report->canvas.status != BE_OK)
        be_page_text(out, "<p class=warning>Plots are missing: ", report->canvas.error.message,
                     ".</p>\n");
    be_page_sentences(out, "<p class=warning>", report->warnings, "</p>");
    if (alone) {
        be_page_only_section(out, first, be_answer_tables(first));
        write_notes(out, report);
    } else {
        write_many(out, report);
    }
    return be_page_close(&page, error);
}
