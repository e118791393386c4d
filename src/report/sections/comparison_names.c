#include "report/sections/comparison_names.h"

#include <string.h>

be_text be_change_name(const be_change *change) {
    const be_figure *figure = change->before;
    if (change->sizes)
        return be_textf("%s: %s, over %zu sizes", figure->experiment, figure->label, change->sizes);
    return be_textf("%s: %s%s%s%s", figure->experiment, figure->break_even ? "break-even of " : "",
                    figure->label, figure->size ? " at " : "",
                    figure->size ? be_format_count((double)figure->size).text : "");
}

be_text be_short_name(const be_digest *side) {
    const char *name = side->name.text;
    if (strlen(name) <= 36)
        return side->name;
    while (strlen(name) > 28 || ((unsigned char)*name & 0xc0) == 0x80)
        name++;
    return be_textf("run %zu (…%s)", side->number, name);
}
