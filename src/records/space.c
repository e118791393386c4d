#include "records/space.h"

#include "base/visible.h"

#include <stdlib.h>

static const json_t *values_of(const json_t *space, size_t knob) {
    return json_object_get(json_array_get(space, knob), "values");
}

const char *be_knob_name(const json_t *space, size_t knob) {
    return be_json_string_at(json_array_get(space, knob), "name");
}

size_t be_knob_count(const json_t *space, size_t knob) {
    return json_array_size(values_of(space, knob));
}

bool be_knob_is_env(const json_t *space, size_t knob) {
    return json_is_true(json_object_get(json_array_get(space, knob), "env"));
}

size_t be_space_count(const json_t *space) {
    size_t count = json_array_size(space) <= BE_MOST_KNOBS + 2;
    for (size_t knob = 0; count && knob < json_array_size(space); knob++)
        count = BE_MIN(count * be_knob_count(space, knob), BE_MOST_COMBINATIONS + 1);
    return count;
}

int be_space_find(const json_t *space, const char *name) {
    for (size_t knob = 0; knob < json_array_size(space); knob++)
        if (strcmp(be_knob_name(space, knob), name) == 0)
            return (int)knob;
    return -1;
}

static size_t stride_of(const json_t *space, size_t knob) {
    size_t stride = 1;
    while (knob-- > 0)
        stride *= be_knob_count(space, knob);
    return BE_MAX(1, stride);
}

size_t be_knob_index(const json_t *space, size_t combination, size_t knob) {
    const size_t count = be_knob_count(space, knob);
    return count ? combination / stride_of(space, knob) % count : 0;
}

const char *be_knob_value(const json_t *space, size_t combination, size_t knob) {
    const char *value = json_string_value(
        json_array_get(values_of(space, knob), be_knob_index(space, combination, knob)));
    return value ? value : "";
}

size_t be_knob_set(const json_t *space, size_t combination, size_t knob, size_t index) {
    const size_t stride = stride_of(space, knob);
    return combination - be_knob_index(space, combination, knob) * stride + index * stride;
}

size_t be_space_distance(const json_t *space, size_t a, size_t b) {
    size_t distance = 0;
    for (size_t knob = 0; knob < json_array_size(space); knob++)
        distance += be_knob_index(space, a, knob) != be_knob_index(space, b, knob);
    return distance;
}

static bool is_count(const json_t *space, size_t knob) {
    return strcmp(be_knob_name(space, knob), BE_THREADS_KNOB) == 0 ||
           strcmp(be_knob_name(space, knob), BE_STREAMS_KNOB) == 0;
}

bool be_space_has_knobs(const json_t *space) {
    for (size_t knob = 0; knob < json_array_size(space); knob++)
        if (!is_count(space, knob))
            return true;
    return false;
}

bool be_space_has_alternatives(const json_t *space) {
    return json_is_true(json_object_get(json_array_get(space, 0), "alternatives"));
}

static unsigned count_in(const json_t *space, size_t combination, const char *name) {
    const int knob = be_space_find(space, name);
    return knob < 0 ? 0
                    : (unsigned)strtoul(be_knob_value(space, combination, (size_t)knob), NULL, 10);
}

be_config be_space_config(const json_t *space, size_t combination) {
    return (be_config){.threads = count_in(space, combination, BE_THREADS_KNOB),
                       .streams = count_in(space, combination, BE_STREAMS_KNOB),
                       .pin = BE_PIN_NONE};
}

be_text be_space_label(const json_t *space, size_t combination) {
    be_text label = {""};
    for (size_t knob = 0; knob < json_array_size(space); knob++) {
        const char *name = be_knob_name(space, knob),
                   *value = be_knob_value(space, combination, knob);
        if (knob == 0 && be_space_has_alternatives(space))
            label = be_visible(value);
        else if (be_space_has_alternatives(space) && be_knob_count(space, knob) == 1)
            continue;
        else if (is_count(space, knob))
            be_text_add(&label, "%s%s %.*s", knob ? ", " : "", value,
                        (int)strlen(name) - (strcmp(value, "1") == 0), name);
        else
            be_text_add(&label, "%s%s=%s", knob ? ", " : "", name, be_visible(value).text);
    }
    return label;
}

json_t *be_space_values(const json_t *space, size_t combination) {
    json_t *values = json_object();
    for (size_t knob = 0; knob < json_array_size(space); knob++) {
        const char *value = be_knob_value(space, combination, knob);
        const long long number = strtoll(value, NULL, 10);
        const bool whole = strlen(value) < 16 && strcmp(be_textf("%lld", number).text, value) == 0;
        json_object_set_new(values, be_knob_name(space, knob),
                            whole ? json_integer(number) : be_json_text(value));
    }
    return values;
}
