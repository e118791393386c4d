#include "grade/marks.h"

#include <math.h>

/* The first other hand-in that has one of its files, and which. */
static be_text same_as(const be_marks *all, size_t count, const be_marks *own) {
    be_text text = {""};
    for (const be_marks *other = all; other < all + count && !*text.text; other++)
        for (unsigned stage = 0; other != own && stage < BE_POOL_STAGES; stage++)
            if (own->sources[stage] && own->sources[stage] == other->sources[stage])
                be_text_add(&text, "%.180s%s%s", *text.text ? "" : other->name,
                            *text.text ? ", " : " in ", be_stage_files[stage]);
    return text;
}

json_t *be_grades_to_json(const be_rubric *rubric, const be_marks *all, size_t count) {
    json_t *grades = json_array();
    for (const be_marks *marks = all; marks < all + count; marks++) {
        json_t *checks = json_array();
        double points = 0, out_of = 0;
        for (size_t i = 0; i < rubric->count; i++) {
            const be_criterion *criterion = &rubric->at[i];
            const be_mark_given *mark = &marks->at[i];
            const char *stage = be_stage_files[criterion->stage];
            const double earned =
                mark->points < criterion->points ? floor(10 * mark->points) / 10 : mark->points;
            points += earned, out_of += criterion->points;
            json_array_append_new(
                checks,
                json_pack("{ss ss sf sf so ss?}", "stage", stage, "check",
                          be_check_names[criterion->check], "points", earned, "out_of",
                          criterion->points, "note", be_json_text(mark->note.text), "report",
                          mark->has_plot
                              ? be_textf("%s/%s/report.html", marks->folder.text, stage).text
                              : NULL));
        }
        const be_text twin = same_as(all, count, marks);
        json_array_append_new(
            grades, json_pack("{so ss sf sf so? so}", "name", be_json_text(marks->name), "folder",
                              marks->folder.text, "points", points, "out_of", out_of, "same_as",
                              *twin.text ? be_json_text(twin.text) : NULL, "checks", checks));
    }
    return grades;
}
