#include "report/html/html.h"

#include "report/html/explorer.h"
#include "report/machine.h"

static const char terms[] =
    "<dl class='terms note'>\n"
    "<dt>break-even<dd>the size from which a way of running is faster than serial code, and stays "
    "so. "
    "“Never” and “always” speak of the sizes tried\n"
    "<dt>new threads, spawn<dd>threads that are created and joined in every call\n"
    "<dt>pool<dd>threads that are created once, and wait for each call\n"
    "<dt>stream<dd>a queue of copies and kernels on the GPU. Several overlap their work\n"
    "<dt>compact, scatter<dd>threads pinned to neighbouring cores, or spread over the NUMA nodes\n"
    "<dt>pinned, pageable<dd>host memory that is page-locked for fast copies, and ordinary memory "
    "that is staged through such. <em>Pageable-plain</em> is left to cudaMemcpy\n"
    "<dt>cold GPU<dd>a whole process, with CUDA's start-up\n"
    "<dt>resident, hybrid<dd>the data is on the GPU already; the CPU and the GPU share a job\n"
    "<dt>one-off costs<dd>creating the pool, starting CUDA, device memory and page-locking\n"
    "<dt>crosses<dd>it loses at small sizes and wins at larger ones\n"
    "<dt>within 5%, ±5%<dd>neither is clearly faster at those sizes, and they differ by at most so "
    "much\n"
    "<dt>unconfirmed, ≤n?<dd>it lost at one size and won at n, but no second race bore that out; a "
    "larger budget may\n"
    "<dt>disturbed, flagged<dd>measured while something else took the CPUs, so that no advice "
    "rests on it\n"
    "</dl>\n";

static void write_answers(FILE *out, const be_report *report) {
    if (report->answered == 0)
        return;
    const json_t *plot = json_array_get(report->overview.plots, 0);
    if (plot)
        be_page_figure(out, report->canvas.folder, plot,
                       json_object_get(report->overview.findings, "links"));
    fputs("<h2>" BE_ANSWERS_TITLE "</h2>\n", out);
    be_page_table(out, "Break-even points", report->answers, true);
    be_page_sentences(out, "<p class=note>", report->answer_notes, "</p>");
}

static void write_recommendations(FILE *out, const be_report *report) {
    const char *heading = "<h2>What to use</h2>\n";
    for (const be_section *s = report->sections; s < report->sections + report->results->count;
         s++) {
        if (!s->recommends || json_array_size(s->headlines) == 0)
            continue;
        fputs(heading, out);
        heading = "";
        be_page_text(out, "<h3>", s->study->name, "</h3>\n<ul class=findings>\n");
        be_page_sentences(out, "<li>", s->headlines, "");
        fputs("</ul>\n", out);
    }
}

static void write_machine(FILE *out, const be_report *report) {
    fputs("<details><summary>The machine, and what was skipped</summary>\n", out);
    json_t *rows = be_machine_rows(json_object_get(report->results->header, "machine"));
    be_page_table(out, "Machine", rows, false);
    json_decref(rows);
    be_page_sentences(out, "<p class=note>", report->omissions, "</p>");
    fputs("</details>\n", out);
}

static void write_contents(FILE *out, const be_report *report) {
    fputs("<a class=back href=#contents>Contents</a>\n<nav id=contents "
          "aria-label=Experiments>\n<h2>The experiments</h2>\n<dl>\n",
          out);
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
    be_page_text(out, "", be_json_string_at(header, "started"), ", by ");
    be_page_text(out, "<code>", be_json_string_at(header, "command"), "</code>.");
    fputs(" Times are medians; bands and brackets are 95% intervals. A speed-up is the median of "
          "the ratios round by round, so it can differ from the ratio of two medians.</p>\n",
          out);
}

be_status be_write_html(const be_report *report, be_error *error) {
    be_draft page;
    const bool alone =
        report->results->count == 1 && report->sections->recommends && !report->answered;
    BE_TRY(be_page_open(&page, report->canvas.folder,
                        alone ? report->sections->question.text : "When does parallel work pay?",
                        error));
    FILE *out = page.stream;

    be_page_sentences(out, "<p class=warning>Failed: ", report->failures, "</p>");

    if (report->canvas.status != BE_OK)
        be_page_text(out, "<p class=warning>Plots are missing: ", report->canvas.error.message,
                     ".</p>\n");
    write_answers(out, report);
    be_page_sentences(out, "<p class=warning>", report->warnings, "</p>");
    write_origin(out, report->results->header);
    be_page_sentences(out, "<p class=note>", report->notes, "</p>");
    if (report->answered)
        fputs(terms, out);
    if (report->results->count > 1)
        write_contents(out, report);
    write_recommendations(out, report);
    write_machine(out, report);
    be_write_explorer(out, report->results);
    for (size_t i = 0; i < report->results->count; i++)
        be_page_section(out, &report->sections[i], i);
    return be_page_close(&page, error);
}
