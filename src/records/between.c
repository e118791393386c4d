#include "records/between.h"

#include "records/space.h"

json_t *be_slice_to_json(const be_slice *slice) {
    json_t *sizes = json_array();
    for (size_t i = 0; i < slice->sizes.count; i++)
        json_array_append_new(sizes, be_json_size(slice->sizes.values[i]));
    return json_pack("{ss si sI sb so}", "group", slice->group, "axis", (int)slice->axis, "fixed",
                     (json_int_t)slice->fixed, "new", slice->is_new, "sizes", sizes);
}

static uint64_t size_of(const json_t *json) {
    return BE_MIN((uint64_t)json_integer_value(json), BE_MAX_SIZE);
}

bool be_slice_at(const json_t *slices, size_t index, be_slice *slice) {
    const json_t *json = json_array_get(slices, index), *size;
    *slice = (be_slice){.group = be_json_string_at(json, "group"),
                        .axis = be_json_number_at(json, "axis") > 0,
                        .fixed = size_of(json_object_get(json, "fixed")),
                        .is_new = json_is_true(json_object_get(json, "new"))};
    BE_JSON_EACH(size, json_object_get(json, "sizes")) {
        be_list_add(&slice->sizes, BE_MAX(1, size_of(size)));
    }
    return slice->sizes.count > 0;
}

const char *be_size_name(const be_study *study, unsigned axis) {
    const char *name =
        json_string_value(json_array_get(json_object_get(study->facts, "size_names"), axis));
    return name ? name : axis ? "" : BE_SIZE_KNOB;
}

int be_alternative_count(const be_study *study) {
    return (int)BE_MIN(be_space_count(json_object_get(study->facts, "knobs")),
                       BE_MOST_ALTERNATIVES);
}

be_text be_alternative_name(const be_study *study, int number) {
    return be_space_label(json_object_get(study->facts, "knobs"), (size_t)number);
}

const be_measurement *be_measured_at(const be_study *slice, int number, uint64_t size) {
    BE_EACH_MEASUREMENT(m, slice) {
        if (m->number == number && m->size == size && m->stage != BE_STAGE_CONFIRM)
            return m;
    }
    return NULL;
}

int be_expected_at(const be_study *study, uint64_t size) {
    int number = -1;
    const json_t *range;
    BE_JSON_EACH(range, json_object_get(json_object_get(study->facts, "expect"), "ranges")) {
        if (size >= size_of(json_object_get(range, "from")))
            number = (int)(size_of(json_object_get(range, "entrant")) % BE_MOST_ALTERNATIVES);
    }
    return number;
}

double be_expected_margin(const be_study *study) {
    return 1 + be_json_number_at(json_object_get(study->facts, "expect"), "fail_above");
}
