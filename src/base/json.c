#include "base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

json_t *be_json_text(const char *text) {
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (!ascii)
        return string;
    for (char *at = ascii; *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    string = json_string(ascii);
    free(ascii);
    return string;
}

json_t *be_json_number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

json_t *be_json_size(uint64_t size) {
    return size ? json_integer((json_int_t)size) : json_null();
}

const char *be_json_string_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

double be_json_number_at(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}
