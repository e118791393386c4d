#include "report/sections/rough.h"

static void warn(be_section *section) {
    size_t samples = 0, flagged = 0;
    BE_EACH_PATTERN(pattern, section->study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            samples += m->samples.count, flagged += be_flagged_count(&m->samples);
        }
    }
    const char *cause = be_json_string_at(section->study->facts, "disturbed_by");
    json_t *warning = json_sprintf(
        "this is rough, since %s took time away from %.0f%% of the samples. JSON and exports leave "
        "it out, unless --allow-noise is given",
        *cause ? cause : BE_ANY_DISTURBANCE, 100.0 * (double)flagged / (double)BE_MAX(1, samples));
    json_array_insert(section->headlines, 0, warning);
    json_decref(warning);
}

static bool has_disturbed(const be_study *study) {
    BE_EACH_PATTERN(pattern, study) {
        BE_EACH_MEASUREMENT(m, pattern) {
            if (be_is_withheld(study, m))
                return true;
        }
    }
    return false;
}

void be_present_even_if_disturbed(be_section *section, void (*present)(be_section *section)) {
    const be_study *study = section->study;
    be_canvas blank = {.no_json = section->canvas->no_json};
    be_section strict;
    be_section_init(&strict, study, &blank);
    if (has_disturbed(study))
        present(&strict);
    section->rough = strict.withheld;
    if (section->rough)
        json_object_set_new(study->facts, BE_ALLOW_NOISE, json_true());
    present(section);
    if (section->rough) {
        json_object_del(study->facts, BE_ALLOW_NOISE);
        json_object_clear(section->findings);
        json_object_update(section->findings, strict.findings);
        warn(section);
    }
    json_object_set_new(section->findings, "rough", json_boolean(section->rough));
    be_section_free(&strict);
}
