#include "records/place.h"

#include <fnmatch.h>

be_text be_place_text(const json_t *place) {
    const char *address = be_json_string_at(place, "address"),
               *module = basename(be_json_string_at(place, "module"));
    return be_json_number_at(place, "line") > 0
               ? be_textf("%.100s:%.0f", basename(be_json_string_at(place, "file")),
                          be_json_number_at(place, "line"))
               : be_textf("%.100s%s%s", *module ? module : "unknown code",
                          *module && *address ? "+" : "", *module ? address : "");
}

/* Without its parameters. A lambda's name is "operator()". */
static size_t name_length(const char *function) {
    const size_t length = strcspn(function + 1, "(") + 1;
    return length + (length >= 8 && strncmp(function + length - 8, "operator()", 10) == 0 ? 2 : 0);
}

be_text be_place_in_function(const json_t *place) {
    const char *function = be_json_string_at(place, "function");
    be_text text = be_place_text(place);
    if (*function)
        be_text_add(&text, " in %.*s", (int)BE_MIN(name_length(function), 60), function);
    return text;
}

const char *be_serial_clause(const json_t *place, bool always) {
    const bool fortran = fnmatch("*.@(f|for|ftn|fpp|f[0-9][0-9])", be_json_string_at(place, "file"),
                                 FNM_EXTMATCH | FNM_CASEFOLD) == 0;
    return !always ? "if(parallel: n > N)" : fortran ? "if(parallel: .false.)" : "if(parallel: 0)";
}
