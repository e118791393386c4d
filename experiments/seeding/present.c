#include "experiments/seeding/records.h"
#include "report/plot/rows.h"

void be_present_seeding(be_section *section) {
    be_rows chart = {.x = {.label = "32 of the numbers, evenly spaced", .scale = BE_SCALE_LINEAR},
                     .note_heading = "all the data",
                     .kinds = {"1 to 1.25", "1.25 to 1.5", "1.5 to 1.75", "1.75 to 2"}};
    json_t *rows = be_table(section, "Each run", "source\trun\tseed\tdigest of the data");
    for (const lesson *l = lessons; l < lessons + BE_COUNT(lessons); l++) {
        const json_t *runs = json_object_get(section->study->facts, l->name), *run;
        if (json_array_size(runs) != 2)
            continue;
        const bool same = strcmp(be_json_string_at(json_array_get(runs, 0), "digest"),
                                 be_json_string_at(json_array_get(runs, 1), "digest")) == 0;
        BE_JSON_EACH(run, runs) {
            const json_t *seed = json_object_get(run, "seed");
            be_rows_add(
                &chart,
                (be_chart_row){.label = be_textf("%s: %s", l->name, be_json_string_at(run, "how")),
                               .note = be_textf("%s", run == json_array_get(runs, 0) ? ""
                                                      : same                         ? "the same"
                                                             : "different")});
            for (const char *shade = be_json_string_at(run, "shades"); *shade; shade++)
                be_rows_stack(&chart, (size_t)(*shade & (SHADES - 1)), 1);
            be_row(rows, "%s\t%s\t%s\t%s", l->name, be_json_string_at(run, "how"),
                   json_is_integer(seed)
                       ? be_textf("%lld", (long long)json_integer_value(seed)).text
                       : "",
                   be_json_string_at(run, "digest"));
        }
        (l == lessons ? be_headline : be_remark)(section, "%s", same ? l->same : l->different);
    }
    be_rows_draw(&chart, section, "", "The same data, or not: each row is one process");
}
