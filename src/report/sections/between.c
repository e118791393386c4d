#include "report/sections/between.h"

#include "records/between.h"
#include "report/sections/between_map.h"
#include "report/sections/between_sizes.h"
#include "report/sections/between_start.h"
#include "report/sections/program_figures.h"
#include "stats/outputs.h"
#include "stats/switches.h"

static json_t *measurements_to_json(const be_study *study) {
    json_t *list = json_array();
    be_slice slice;
    for (size_t i = 0; be_study_slice(study, i, &slice); i++) {
        const be_study own = be_study_group(study, slice.group);
        BE_EACH_MEASUREMENT(m, &own) {
            const be_size_pair sizes = be_slice_point(&slice, m->size);
            json_t *json = be_figure_to_json(m);
            json_object_update_new(json, json_pack("{ss so so}", "alternative", m->label, "size",
                                                   be_json_size(sizes.at[0]), "second_size",
                                                   be_json_size(sizes.at[1])));
            json_array_append_new(list, json);
        }
    }
    return list;
}

/* Output that differs between the runs of one command says nothing about any. */
static void warn_of_outputs(be_section *section) {
    const be_measurement *first = NULL, *other = NULL;
    BE_EACH_MEASUREMENT(m, section->study) {
        const be_study own = be_study_group(section->study, m->group);
        if (be_output_varies(&own, m))
            return;
        if (!other && (other = be_other_output(&own, m)))
            first = m;
    }
    if (first)
        be_headline(
            section,
            "warning: the outputs of %s and %s differ at %s. With --same-output that is an error",
            first->label, other->label, be_format_count((double)first->size).text);
}

void be_present_between(be_section *section) {
    const be_study *study = section->study;
    section->question = be_textf("Which alternative is best at which size?");
    section->recommends = section->has_all_times = section->has_users_names = true;
    json_t *names = json_array();
    for (int number = 0; number < be_alternative_count(study); number++)
        json_array_append_new(names, be_json_text(be_alternative_name(study, number).text));
    json_object_update_new(section->findings,
                           json_pack("{so sn s[] so sb}", "alternatives", names, "ranges",
                                     "break_even", "measurements", measurements_to_json(study),
                                     "answers_compared", be_has_fact(study, "checked")));
    be_error why;
    const be_status advisable = be_check_advisable(study, &why);
    const bool advises = advisable == BE_OK;
    section->withheld = advisable == BE_UNAVAILABLE;
    if (!advises)
        be_headline(section, "%s", why.message);
    if (!study->count || be_study_is_spoilt(study))
        return;
    (*be_size_name(study, 1) ? be_present_map : be_present_switches)(section, advises);
    section->table_is_answer = json_array_size(section->tables) > 0;
    if (be_has_fact(study, "commands"))
        warn_of_outputs(section);
    else if (advises)
        be_present_start_costs(section);
    if (!be_has_fact(study, "commands") && !be_has_fact(study, "checked"))
        be_remark(section, "the answers were not compared");
    else if (!be_has_fact(study, "commands") &&
             (size_t)be_alternative_count(study) > be_knob_count(be_program_space(study), 0))
        be_remark(
            section,
            "the answers were compared only with the first of the threads, knobs and variables");
    if (be_has_fact(study, "left_processes"))
        be_headline(section, BE_LEFT_PROCESSES);
}
