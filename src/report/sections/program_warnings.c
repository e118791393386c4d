#include "report/sections/program_warnings.h"

#include "report/sections/program_figures.h"
#include "stats/outputs.h"

/* Output that differs between the runs of one combination says nothing about any. */
void be_warn_of_output(be_section *section, const be_measurement *winner) {
    const be_measurement *first = be_first_output(section->study, winner->size);
    if (first->output == winner->output)
        return;
    BE_EACH_MEASUREMENT(m, section->study) {
        if (m->size == winner->size && be_output_varies(section->study, m))
            return;
    }
    be_headline(section,
                "warning: its output differs from that of %s. With --same-output it could not win",
                first->label);
}

static void warn_of_first_run(be_section *section) {
    const be_study *study = section->study;
    const json_t *first = json_object_get(study->facts, "first_run");
    const be_measurement *later =
        first ? be_race_find(study, BE_SEARCH_RACE,
                             (int)json_integer_value(json_object_get(first, "entrant")))
              : NULL;
    if (!later)
        return;
    const be_sense sense = later->samples.sense;
    const double cost = be_cost_of(sense, be_json_number_at(first, "figure"));
    if (be_have_ratio(sense, cost, later->time.median) &&
        cost > 3 * later->time.high + (sense == BE_TIME ? 20e6 : 0))
        be_headline(section,
                    "warning: the first run was %s× as slow as those after it, which may have "
                    "found their work done. %s",
                    be_format_number(cost / later->time.median).text,
                    be_has_fact(study, "prepared")
                        ? "Do --prepare and --cleanup undo all of it?"
                        : "--prepare COMMAND resets things before each run");
}

void be_warn_of_runs(be_section *section) {
    warn_of_first_run(section);
    if (be_has_fact(section->study, "left_processes"))
        be_headline(section, BE_LEFT_PROCESSES);
}
