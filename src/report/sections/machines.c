#include "report/sections/machines.h"

#include "records/traits.h"
#include "report/plot/rows.h"
#include "report/sections/answers.h"
#include "report/sections/machines_plots.h"
#include "report/sections/verdicts.h"

static json_t *table_by_machine(const be_machines *all, be_section *section, const char *title,
                                const char *first, const char *last) {
    be_path heading = be_pathf("%s", first);
    for (size_t i = 0; i < all->count; i++)
        heading = be_pathf("%s\t%s", heading.text, be_machine_name(all, i).text);
    return be_table(section, title, be_pathf("%s%s", heading.text, last).text);
}

/* The finding, which the table and the sentences only word. */
static json_t *contest_of(const be_machines *all, const be_match *match) {
    double lead, serial_lead;
    const size_t fastest = be_fastest_machine(match, match->best, &lead),
                 serial = be_fastest_machine(match, match->serial, &serial_lead);
    json_t *each = json_array();
    for (size_t i = 0; i < all->count; i++)
        json_array_append_new(
            each,
            match->best[i]
                ? json_pack("{so sf}", "label", be_json_text(match->best[i]->label), "time_ns",
                            be_match_time(match->studies[i], match->best[i]).median)
                : json_null());
    return json_pack("{so so so so so sf so sf}", "experiment", be_json_text(match->name), "title",
                     be_json_text(match->title.text), "size", be_json_size(match->size), "best",
                     each, "fastest", lead > 1 ? json_integer((json_int_t)fastest) : json_null(),
                     "lead", lead, "fastest_serial",
                     serial_lead > 1 ? json_integer((json_int_t)serial) : json_null(),
                     "serial_lead", serial_lead);
}

static bool is_led_by(const json_t *contest, const char *key, size_t side) {
    return json_is_integer(json_object_get(contest, key)) &&
           be_json_number_at(contest, key) == (double)side;
}

static void say_who_leads(const be_machines *all, const json_t *contests, size_t side,
                          be_section *section) {
    static const char *const kinds[][3] = {{"fastest", "lead", "on large jobs"},
                                           {"fastest_serial", "serial_lead", "on one core"}};
    for (size_t kind = 0; kind < BE_COUNT(kinds); kind++) {
        be_path list = {""};
        const json_t *contest;
        BE_JSON_EACH(contest, contests) {
            if (is_led_by(contest, kinds[kind][0], side))
                list = be_pathf("%s%s%s (%s×)", list.text, *list.text ? ", " : "",
                                be_json_string_at(contest, "title"),
                                be_format_number(be_json_number_at(contest, kinds[kind][1])).text);
        }
        if (*list.text)
            be_headline(section, "%s, %s is the fastest at %s", kinds[kind][2],
                        be_machine_name(all, side).text, list.text);
    }
}

static void present_contests(const be_machines *all, be_section *section, json_t *contests) {
    bool rough = false;
    json_t *rows = NULL;
    be_match match;
    for (size_t index = 0; be_match_at(all, index, &match); index++) {
        if (!match.size || !be_has_work(&match))
            continue;
        for (size_t i = 0; i < all->count; i++)
            rough |= match.best[i] && be_is_withheld(match.studies[i], match.best[i]);
        json_t *contest = contest_of(all, &match), *best;
        be_path row =
            be_pathf("%s at %s", match.title.text, be_format_count((double)match.size).text);
        BE_JSON_EACH(best, json_object_get(contest, "best")) {
            row = be_pathf("%s\t%s", row.text,
                           json_is_null(best)
                               ? "–"
                               : be_textf("%s: %s",
                                          be_format_ns(be_json_number_at(best, "time_ns")).text,
                                          be_json_string_at(best, "label"))
                                     .text);
        }
        const double lead = be_json_number_at(contest, "lead");
        rows = rows ? rows
                    : table_by_machine(all, section,
                                       "Each machine's best time at the largest size that all "
                                       "have",
                                       "workload", "\tfaster");
        be_row(rows, "%s\t%s", row.text,
               lead > 1 ? be_textf("%c, %s×", 'A' + (int)be_json_number_at(contest, "fastest"),
                                   be_format_number(lead).text)
                              .text
               : lead > 0 ? "not clearly"
                          : "–");
        json_array_append_new(contests, contest);
    }
    for (size_t side = 0; rows && side < all->count; side++)
        say_who_leads(all, contests, side, section);
    if (rows && !json_array_size(section->headlines))
        be_headline(section, "no machine is clearly faster at any workload that they share");
    if (rough)
        be_headline(
            section,
            "this is rough, since some of these times were measured on a disturbed machine");
}

static void present_break_evens(const be_machines *all, be_section *section, json_t *list) {
    json_t *rows = NULL;
    be_match match;
    for (size_t index = 0; be_match_at(all, index, &match); index++) {
        be_break_evens answers[BE_MAX_SIDES] = {0};
        for (size_t i = 0; i < all->count; i++)
            if (match.studies[i])
                answers[i] = be_break_evens_of(match.studies[i]);
        for (size_t family = 0; be_has_work(&match) && family < BE_FAMILIES; family++) {
            be_path row = be_pathf("%s: %s", match.title.text, be_families[family].name);
            json_t *each = json_array();
            bool any = false;
            for (size_t i = 0; i < all->count; i++) {
                const be_crossing *crossing = &answers[i].crossings[family];
                any |= crossing->largest.challenger != NULL;
                row = be_pathf("%s\t%s", row.text, be_break_even_text(crossing, true).text);
                json_array_append_new(each, crossing->largest.challenger
                                                ? be_crossing_to_json(crossing)
                                                : json_null());
            }
            if (any) {
                rows = rows ? rows
                            : table_by_machine(
                                  all, section,
                                  "From what size each beats serial code on its own machine",
                                  "workload", "");
                be_row(rows, "%s", row.text);
                json_array_append_new(
                    list, json_pack("{so ss sO}", "experiment", be_json_text(match.name),
                                    "executor", be_families[family].executor->name, "each", each));
            }
            json_decref(each);
        }
        be_plot_match(all, &match, answers, section);
    }
}

static const be_measurement *overhead_of(const be_results *results, const char *label) {
    const be_study *study = be_results_find(results, "overheads");
    for (size_t i = 0; study && i < study->count; i++)
        if (strcmp(study->measurements[i].label, label) == 0)
            return &study->measurements[i];
    return NULL;
}

static void present_overheads(const be_machines *all, be_section *section) {
    json_t *labels = json_object(), *unused, *rows = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const be_study *study = be_results_find(&all->results[i], "overheads");
        for (size_t at = 0; study && at < study->count; at++)
            if (!be_config_is(&study->measurements[at].config, &be_executor_serial) ||
                !study->measurements[at].size)
                json_object_set_new(labels, study->measurements[at].label, json_null());
    }
    be_rows chart = {.x = {.label = "time; left is faster", .unit = BE_UNIT_NS}};
    be_text names[BE_MAX_SIDES];
    be_key_by_machine(all, names, &chart);
    const char *label;
    json_object_foreach(labels, label, unused) {
        be_path row = be_pathf("%s", label);
        be_rows_add(&chart, (be_chart_row){.label = be_textf("%s", label)});
        for (size_t i = 0; i < all->count; i++) {
            const be_measurement *m = overhead_of(&all->results[i], label);
            row = be_pathf("%s\t%s", row.text, m ? be_format_ns(m->time.median).text : "–");
            if (m)
                be_rows_dot(&chart, chart.kinds[i], chart.colours[i], m->time);
        }
        rows = rows ? rows : table_by_machine(all, section, "Overheads", "step", "");
        be_row(rows, "%s", row.text);
    }
    be_rows_draw(&chart, section, "overheads", "What each step towards parallel work costs");
    json_decref(labels);
}

void be_present_machines(const be_machines *all, be_section *section) {
    json_t *contests = json_array(), *break_evens = json_array(), *hardware = json_array();
    present_contests(all, section, contests);
    be_plot_leads(all, section);
    present_break_evens(all, section, break_evens);
    present_overheads(all, section);
    for (size_t i = 0; i < all->count; i++)
        json_array_append_new(
            hardware,
            be_json_text(
                be_machine_brief(json_object_get(all->results[i].header, "machine")).text));
    json_object_set_new(section->findings, "machines",
                        json_pack("{so so so}", "hardware", hardware, "workloads", contests,
                                  "break_even", break_evens));
}
