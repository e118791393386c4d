/* In version 2 only a study's facts said that its samples were a metric. One that is better when
 * higher was stored as 1e9 over its value, to six digits. */
#include "records/upgrade.h"

#include "base/text.h"
#include "records/figure.h"

#include <stdlib.h>

static double rounded(double value, int digits) {
    return strtod(be_textf("%.*g", digits, value).text, NULL);
}

/* The shortest number that would have been stored as this one. */
static void invert(json_t *number) {
    const double stored = json_number_value(number);
    int digits = 1;
    while (digits < 7 && rounded(1e9 / rounded(1e9 / stored, digits), 6) != stored)
        digits++;
    json_real_set(number, rounded(1e9 / stored, digits));
}

void be_upgrade_line(json_t *line, const json_t *facts) {
    if (!*be_json_string_at(facts, "metric") || json_object_get(line, "metric"))
        return;
    const bool higher = json_is_true(json_object_get(facts, "higher"));
    json_t *samples = json_object_get(line, "samples_ns"), *sample;
    if (samples)
        json_object_set_new(line, "metric",
                            json_string(be_sense_names[higher ? BE_HIGHER : BE_LOWER]));
    if (!higher)
        return;
    BE_JSON_EACH(sample, samples) {
        invert(sample);
    }
    invert(json_object_get(json_object_get(json_object_get(line, "facts"), "first_run"), "figure"));
}
