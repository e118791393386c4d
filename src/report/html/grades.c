#include "report/html/grades.h"

#include "base/visible.h"
#include "report/export/exports.h"
#include "report/html/page.h"

static be_text points_text(const json_t *earner) {
    return be_textf("%g of %g", be_json_number_at(earner, "points"),
                    be_json_number_at(earner, "out_of"));
}

json_t *be_class_rows(const json_t *grades) {
    json_t *rows = json_pack("[s]", "hand-in\tpoints\tsame code as");
    const json_t *hand_in;
    BE_JSON_EACH(hand_in, grades) {
        be_row(rows, "%s\t%s\t%s", be_visible(be_json_string_at(hand_in, "name")).text,
               points_text(hand_in).text, be_visible(be_json_string_at(hand_in, "same_as")).text);
    }
    return rows;
}

json_t *be_hand_in_rows(const json_t *hand_in) {
    json_t *rows = json_pack("[s]", "check\tpoints\tnote");
    const json_t *check;
    BE_JSON_EACH(check, json_object_get(hand_in, "checks")) {
        be_row(rows, "%s %s\t%s\t%s", be_json_string_at(check, "stage"),
               be_json_string_at(check, "check"), points_text(check).text,
               be_visible(be_json_string_at(check, "note")).text);
    }
    return rows;
}

static void write_table(FILE *out, const char *title, json_t *rows) {
    be_page_table(out, title, rows, true);
    json_decref(rows);
}

static be_status write_page(const json_t *grades, const char *folder, be_error *error) {
    be_draft page;
    BE_TRY(be_page_open(&page, folder, "Build your own thread pool: the grades", error));
    write_table(page.stream, "The class", be_class_rows(grades));
    const json_t *hand_in, *check;
    BE_JSON_EACH(hand_in, grades) {
        be_page_text(page.stream, "<section><h2>", be_json_string_at(hand_in, "name"), "</h2>\n");
        write_table(page.stream, be_json_string_at(hand_in, "name"), be_hand_in_rows(hand_in));
        BE_JSON_EACH(check, json_object_get(hand_in, "checks")) {
            if (!*be_json_string_at(check, "report"))
                continue;
            be_page_text(page.stream, "<p><a href=\"", be_json_string_at(check, "report"), "\">");
            be_page_text(page.stream, "The break-even of ", be_json_string_at(check, "stage"),
                         "</a></p>\n");
        }
        be_page_text(page.stream, "<p class=note>Its logs are in <a href=\"",
                     be_json_string_at(hand_in, "folder"), "\">its folder</a>.</p></section>\n");
    }
    return be_page_close(&page, error);
}

be_status be_write_grades(const json_t *grades, const char *folder, be_error *error) {
    be_draft file;
    BE_TRY(be_draft_open(&file, be_pathf("%s/" BE_GRADES_FILE, folder).text, error));
    const json_t *hand_in, *check;
    fputs("hand_in,points,out_of,same_as", file.stream);
    BE_JSON_EACH(check, json_object_get(json_array_get(grades, 0), "checks")) {
        fprintf(file.stream, ",%s %s", be_json_string_at(check, "stage"),
                be_json_string_at(check, "check"));
    }
    BE_JSON_EACH(hand_in, grades) {
        fputc('\n', file.stream);
        be_write_csv_text(file.stream, be_json_string_at(hand_in, "name"));
        fprintf(file.stream, ",%g,%g,", be_json_number_at(hand_in, "points"),
                be_json_number_at(hand_in, "out_of"));
        be_write_csv_text(file.stream, be_json_string_at(hand_in, "same_as"));
        BE_JSON_EACH(check, json_object_get(hand_in, "checks")) {
            fprintf(file.stream, ",%g", be_json_number_at(check, "points"));
        }
    }
    fputc('\n', file.stream);
    BE_TRY(be_draft_publish(&file, error));
    return write_page(grades, folder, error);
}
