#include "base/parse.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct unit {
    const char *name;
    double factor;
} unit;

static const unit size_units[] = {{"", 1},        {"k", 1e3},     {"M", 1e6},     {"G", 1e9},
                                  {"T", 1e12},    {"Ki", 0x1p10}, {"Mi", 0x1p20}, {"Gi", 0x1p30},
                                  {"Ti", 0x1p40}, {NULL, 0}};
static const unit time_units[] = {{"", 1e9},  {"ns", 1},   {"us", 1e3},   {"µs", 1e3},  {"ms", 1e6},
                                  {"s", 1e9}, {"m", 60e9}, {"min", 60e9}, {"h", 36e11}, {NULL, 0}};

/* A decimal number that may hold underscores, then one of the units. */
static bool parse_quantity(const char *text, const unit *units, long double *value) {
    char plain[64];
    size_t length = 0;
    for (text += strspn(text, " "); *text; text++) {
        if (length + 1 == sizeof plain)
            return false;
        if (*text != '_')
            plain[length++] = *text;
    }
    while (length && plain[length - 1] == ' ')
        length--;
    plain[length] = '\0';
    if ((!isdigit((unsigned char)*plain) && *plain != '.') || strpbrk(plain, "xX"))
        return false;
    char *end;
    const long double number = strtold(plain, &end);
    for (; end != plain && units->name; units++) {
        if (strcasecmp(end + strspn(end, " "), units->name) == 0) {
            *value = number * units->factor;
            return true;
        }
    }
    return false;
}

be_status be_parse_size(const char *text, uint64_t min, uint64_t max, uint64_t *size,
                        be_error *error) {
    long double value;
    if (!parse_quantity(text, size_units, &value))
        return BE_FAIL(error, BE_INVALID,
                       "'%.64s' is not a count; write it like 8, 64k, 1e8 or 1Mi", text);
    const long double whole = roundl(value);
    if (whole < min || whole > max)
        return BE_FAIL(
            error, BE_INVALID, "'%s' is outside %llu to %s", text, (unsigned long long)min,
            max < 100000 ? be_textf("%u", (unsigned)max).text : be_format_count((double)max).text);
    if (fabsl(value - whole) > value * 1e-18L)
        return BE_FAIL(error, BE_INVALID, "'%s' is not a whole number", text);
    *size = (uint64_t)whole;
    return BE_OK;
}

be_list be_list_thin(const be_list *list, size_t most) {
    be_list thin = {.count = BE_MIN(list->count, most)};
    for (size_t i = 0; i < thin.count; i++)
        thin.values[i] =
            list->values[i ? (2 * i * (list->count - 1) / (thin.count - 1) + 1) / 2 : 0];
    return thin;
}

bool be_list_add(be_list *list, uint64_t value) {
    size_t at = 0;
    while (at < list->count && list->values[at] < value)
        at++;
    if (at < list->count && list->values[at] == value)
        return true;
    if (list->count == BE_MAX_LIST)
        return false;
    memmove(list->values + at + 1, list->values + at, (list->count++ - at) * sizeof value);
    list->values[at] = value;
    return true;
}

bool be_list_add_range(be_list *list, uint64_t low, uint64_t high, be_steps steps) {
    bool room = be_list_add(list, low) && be_list_add(list, high);
    for (uint64_t value = 1, step = 0; room && value < high; step++) {
        if (value > low)
            room = be_list_add(list, value);
        if (steps == BE_STEPS_DECADES)
            value *= 10;
        else
            value = steps == BE_STEPS_SIZES && step % 3 == 1 ? value / 2 * 5 : value * 2;
    }
    return room;
}

static be_status parse_entry(char *entry, uint64_t min, uint64_t max, be_steps steps, be_list *list,
                             be_error *error) {
    if (entry[0] == '0' && isdigit((unsigned char)entry[1]))
        return BE_FAIL(error, BE_INVALID,
                       "'%s' looks like part of a longer number, but commas separate entries; "
                       "write 1_000 or 1k",
                       entry);
    const char *first = strsep(&entry, ":");
    uint64_t low, high;
    BE_TRY(be_parse_size(first, min, max, &low, error));
    BE_TRY(be_parse_size(entry ? entry : first, min, max, &high, error));
    if (high < low)
        return BE_FAIL(error, BE_INVALID, "the range %s:%s runs backwards", first, entry);
    if (!be_list_add_range(list, low, high, steps))
        return BE_FAIL(error, BE_INVALID, "a list holds at most %d values", BE_MAX_LIST);
    return BE_OK;
}

be_status be_parse_list(const char *text, uint64_t min, uint64_t max, be_steps steps, be_list *list,
                        be_error *error) {
    list->count = 0;
    do {
        const size_t length = strcspn(text, ",");
        be_text entry = be_textf("%.*s", (int)BE_MIN(length, sizeof entry.text), text);
        BE_TRY(parse_entry(entry.text, min, max, steps, list, error));
        text += length;
    } while (*text++);
    return BE_OK;
}

be_status be_parse_duration(const char *text, double *ns, be_error *error) {
    long double value;
    if (!parse_quantity(text, time_units, &value))
        return BE_FAIL(error, BE_INVALID, "'%.64s' is not a time; write it like 90s, 2m or 500ms",
                       text);
    if (value > 24 * 36e11)
        return BE_FAIL(error, BE_INVALID, "'%s' is longer than the limit of 24h", text);
    *ns = (double)value;
    return BE_OK;
}

be_status be_parse_word(const char *text, const char *const *names, size_t count, unsigned *index,
                        be_error *error) {
    be_text known = {""};
    for (unsigned i = 0; i < count; i++) {
        if (strcmp(text, names[i]) == 0) {
            *index = i;
            return BE_OK;
        }
        known = be_textf("%s%s%s", known.text, i ? ", " : "", names[i]);
    }
    return BE_FAIL(error, BE_INVALID, "'%.200s' is not one of %s", text, known.text);
}
