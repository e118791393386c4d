#include "report/html/section.h"

#include "report/html/figure.h"
#include "report/html/page.h"

static void write_findings(FILE *out, const be_section *section, const json_t *first,
                           const json_t *more) {
    fputs("<ul class=findings>\n", out);
    be_page_list(out, "<li>", first, "", !section->has_users_names);
    be_page_list(out, "<li>", more, "", !section->has_users_names);
    fputs("</ul>\n", out);
}

static void write_plots(FILE *out, const be_section *section, bool fresh, const json_t *except) {
    const json_t *plot;
    BE_JSON_EACH(plot, section->plots) {
        if (plot != except && fresh == (json_object_get(plot, "fresh") != NULL))
            be_page_figure(out, section->canvas->folder, plot, NULL);
    }
}

/* The first on fresh data, or else the first; NULL if there is none. */
static const json_t *main_plot(const be_section *section) {
    const json_t *plot;
    BE_JSON_EACH(plot, section->plots) {
        if (json_object_get(plot, "fresh"))
            return plot;
    }
    return json_array_get(section->plots, 0);
}

static void write_tables(FILE *out, const be_section *section, size_t from, size_t to, bool open) {
    for (size_t i = from; i < BE_MIN(to, json_array_size(section->tables)); i++) {
        const json_t *table = json_array_get(section->tables, i);
        const char *title = be_json_string_at(table, "title");
        be_page_text(out, open ? "<details open><summary>" : "<details><summary>", title,
                     "</summary>\n");
        be_page_table(out, title, json_object_get(table, "rows"), true);
        fputs("</details>\n", out);
    }
}

static void write_end(FILE *out, const be_section *section, size_t tables_shown) {
    const json_t *note;
    BE_JSON_EACH(note, section->study->notes) {
        const bool failed = strcmp(be_json_string_at(note, "type"), "failed") == 0;
        be_page_text(out, failed ? "<p class=warning>Failed: " : "<p class=note>Skipped ",
                     be_json_string_at(note, "what"), ": ");
        be_page_text(out, "", be_json_string_at(note, "why"), "</p>\n");
    }
    write_tables(out, section, tables_shown, SIZE_MAX, false);
    fputs("<p class=note>To repeat it:</p>", out);
    be_page_command(out, section->study->command);
}

void be_page_section(FILE *out, const be_section *section, size_t index) {
    fprintf(out, "<section id=s%zu>\n", index);
    be_page_text(out, "<h2>", section->study->name, "</h2>\n");
    be_page_text(out, "<p class=question>", section->question.text, "</p>\n");
    const bool folds =
        json_array_size(section->digest) > 0 && json_array_size(section->headlines) > 2;
    write_findings(out, section, folds ? section->digest : section->headlines, NULL);
    const json_t *plot = main_plot(section);
    if (plot)
        be_page_figure(out, section->canvas->folder, plot, NULL);
    if (folds || json_array_size(section->remarks)) {
        fputs("<details><summary>More findings</summary>", out);
        write_findings(out, section, folds ? section->headlines : NULL, section->remarks);
        fputs("</details>\n", out);
    }
    if (json_array_size(section->plots) > 1) {
        fprintf(out, "<details><summary>More plots (%zu)</summary>\n",
                json_array_size(section->plots) - 1);
        write_plots(out, section, true, plot);
        /* A link to this makes the browser unfold it. */
        if (json_object_get(plot, "fresh"))
            fprintf(out, "<h3 id=s%zu-warm>On warm data</h3>\n", index);
        write_plots(out, section, false, plot);
        fputs("</details>\n", out);
    }
    write_end(out, section, 0);
    fputs("</section>\n", out);
}

void be_page_only_section(FILE *out, const be_section *section, size_t tables) {
    const json_t *plot = main_plot(section);
    write_findings(out, section, section->headlines, section->remarks);
    if (plot)
        be_page_figure(out, section->canvas->folder, plot, NULL);
    write_tables(out, section, 0, tables, true);
    write_plots(out, section, true, plot);
    write_plots(out, section, false, plot);
    write_end(out, section, tables);
}
