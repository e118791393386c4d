#include "subjects/command/metric.h"

#include "base/numeral.h"
#include "records/figure.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_JOINT = 4 };

/* Its first group is the scale. */
static const char scaled_unit[] =
    "^[ \t]*(n|u|µ|μ|m|nano|micro|milli|min|h|d|s/|[kKMGT])"
    "(s\\>|sec|ute|our|r\\>|ay|it\\>|\\>|i?[Bb]|Hz|ops|OPS|flop|FLOP)";

be_status be_metric_open(be_metric *metric, const char *pattern, be_error *error) {
    if (strstr(pattern, "\\d"))
        return BE_FAIL(error, BE_INVALID, "--metric '%s': POSIX has no \\d; write [0-9]", pattern);
    const int code = regcomp(&metric->pattern, pattern, REG_EXTENDED);
    if (code != 0) {
        be_text cause;
        regerror(code, &metric->pattern, cause.text, sizeof cause.text);
        return BE_FAIL(error, BE_INVALID, "--metric '%s': %s", pattern, cause.text);
    }
    if (regcomp(&metric->unit, scaled_unit, REG_EXTENDED) == 0)
        return BE_OK;
    regfree(&metric->pattern);
    return BE_NO_MEMORY(error);
}

void be_metric_close(be_metric *metric) {
    regfree(&metric->pattern);
    regfree(&metric->unit);
}

typedef struct span {
    size_t begin, end;
} span;

typedef struct match {
    const regex_t *pattern;
    char *line;
    size_t length;
    span whole, group; /* a pattern with no group is its own */
} match;

static bool match_from(match *m, size_t from) {
    regmatch_t groups[2] = {{(regoff_t)from, (regoff_t)m->length}};
    if (from >= m->length ||
        regexec(m->pattern, m->line, BE_COUNT(groups), groups, REG_STARTEND) != 0)
        return false;
    const regmatch_t group = groups[groups[1].rm_so >= 0];
    m->whole = (span){(size_t)groups[0].rm_so, (size_t)groups[0].rm_eo};
    m->group = (span){(size_t)group.rm_so, (size_t)group.rm_eo};
    return true;
}

/* Whether the pattern names one of these characters outside its group, as ^([0-9]+), names the
 * comma. It does if the match changes with that character. */
static bool is_named(const match *m, size_t begin, size_t end) {
    bool named = false;
    for (size_t at = begin; at < end; at++) {
        if (at >= m->group.begin && at < m->group.end)
            continue;
        match other = *m;
        const char own = m->line[at];
        m->line[at] = '\1';
        named |= !match_from(&other, BE_MIN(at, m->whole.begin)) ||
                 other.group.begin != m->group.begin || other.group.end != m->group.end;
        m->line[at] = own;
    }
    return named;
}

static bool is_digit(const char *at) {
    return isdigit((unsigned char)*at);
}

/* Whether so many bytes between two digits make them one number, as in 1,200 and 9.5e-05. Letters
 * and colons do too, so that 1m30 and 1:30 are refused, and not taken for 30. */
static bool is_joint(const char *at, size_t length) {
    static const char *const joints[] = {
        ".",  ",",  "_",  "'",  ":",  "e-",   "e+",     "E-",     "E+",     ".e-",   ".e+",
        ".e", "D-", "D+", "h ", "m ", "min ", "\u00a0", "\u2009", "\u202f", "\u2019"};
    for (size_t i = 0; i < BE_COUNT(joints); i++)
        if (strlen(joints[i]) == length && strncmp(at, joints[i], length) == 0)
            return true;
    while (length && isalpha((unsigned char)at[length - 1]))
        length--;
    return length == 0;
}

static bool joins(const match *m, size_t digit, size_t next_digit) {
    return is_digit(m->line + digit) && is_digit(m->line + next_digit) &&
           is_joint(m->line + digit + 1, next_digit - digit - 1) &&
           !is_named(m, digit + 1, next_digit);
}

/* A point or a minus belongs to the number, unless it follows a word or another of its kind. */
static size_t take_prefix(const match *m, size_t begin, const char *sign) {
    const size_t at = begin - strlen(sign);
    if (begin < strlen(sign) || strncmp(m->line + at, sign, strlen(sign)) != 0)
        return begin;
    const bool attached =
        at && (isalnum((unsigned char)m->line[at - 1]) || m->line[at - 1] == *sign);
    return attached || is_named(m, at, begin) ? begin : at;
}

/* From the group's first and last digits outwards. */
static span widen(const match *m, size_t first, size_t last) {
    for (size_t step = 1; step <= LONGEST_JOINT + 1 && step <= first; step++)
        if (joins(m, first - step, first))
            first -= step, step = 0;
    for (size_t step = 1; step <= LONGEST_JOINT + 1 && last + step < m->length; step++)
        if (joins(m, last, last + step))
            last += step, step = 0;
    first = take_prefix(m, take_prefix(m, take_prefix(m, first, "."), "-"), "\u2212");
    const size_t begin = m->group.begin + strspn(m->line + m->group.begin, " \t");
    /* A group like ([0-9.]+) also takes the full stop that ends a sentence. */
    const bool ends = last + 1 + strspn(m->line + last + 1, " \t.,") >= m->group.end;
    return (span){BE_MIN(first, begin), ends ? last + 1 : m->group.end};
}

/* The length of the number, nan or inf that the text starts with, or 0. */
static size_t numeral_length(const char *text) {
    const size_t sign = *text == '-' || *text == '+';
    if (strncasecmp(text + sign, "nan", 3) == 0 || strncasecmp(text + sign, "inf", 3) == 0)
        return isalnum((unsigned char)text[sign + 3]) ? 0 : sign + 3;
    size_t length = sign + strspn(text + sign, "0123456789.,_'eE+-");
    while (length && !is_digit(text + length - 1))
        length--;
    be_text plain;
    return length && be_read_numeral(be_textf("%.*s", (int)length, text).text, '.', &plain) ? length
                                                                                            : 0;
}

/* A pattern like "loss ([0-9.]+) " means any number, and must not pass over -0.4, 1e-05 or nan for
 * an earlier match. So it is also tried with zeros in place of all but the digits and points of
 * each number, and then in place of the points too. */
static bool match_any_number(match *m, size_t from) {
    if (match_from(m, from))
        return true;
    char *line = m->line, zeroed[m->length + 1];
    memcpy(zeroed, line, sizeof zeroed);
    bool found = false;
    for (int points = 0; points < 2 && !found; points++) {
        bool changed = false;
        for (size_t at = from, end = 0; at < m->length; at++) {
            if (at >= end && !(at && isalnum((unsigned char)line[at - 1])))
                end = at + numeral_length(line + at);
            if (at < end && !is_digit(zeroed + at) && (points || line[at] != '.'))
                zeroed[at] = '0', changed = true;
        }
        m->line = zeroed;
        found = changed && match_from(m, from);
        m->line = line;
    }
    return found;
}

bool be_metric_find(const be_metric *metric, char *line, size_t *from, be_figure_span *figure) {
    match m = {.pattern = &metric->pattern, .line = line, .length = strlen(line)};
    while (match_any_number(&m, *from)) {
        size_t first = m.group.end, last = 0;
        bool letters = false;
        for (size_t at = m.group.begin; at < m.group.end; at++) {
            letters |= isalpha((unsigned char)line[at]) != 0;
            if (is_digit(line + at))
                first = BE_MIN(first, at), last = at;
        }
        const span found = first < m.group.end ? widen(&m, first, last) : m.group;
        *figure = (be_figure_span){found.begin, found.end,
                                   m.whole.begin < m.group.begin || m.whole.end > m.group.end};
        *from = BE_MAX(BE_MAX(m.whole.end, found.end), m.whole.begin + 1);
        if (first < m.group.end || letters)
            return true;
    }
    return false;
}

be_text be_metric_scale(const be_metric *metric, const char *text) {
    regmatch_t groups[2];
    return regexec(&metric->unit, be_textf("%.40s", text).text, BE_COUNT(groups), groups, 0) == 0
               ? be_textf("%.*s", (int)(groups[1].rm_eo - groups[1].rm_so), text + groups[1].rm_so)
               : (be_text){""};
}

be_status be_metric_read(const char *figure, double *value, be_error *error) {
    be_text plain;
    if (be_read_numeral(figure, ',', &plain) && !be_read_numeral(figure, '.', &plain))
        return BE_FAIL(error, BE_FAILED,
                       "--metric found '%s', which has a decimal comma or is two numbers. Print a "
                       "decimal point, as with LC_ALL=C, or name the comma outside the group",
                       figure);
    if (!be_read_numeral(figure, '.', &plain))
        return BE_FAIL(error, BE_FAILED,
                       "--metric found '%s', which is not one number. Put ( ) around the number "
                       "alone, and name what stands next to it",
                       figure);
    errno = 0;
    *value = strtod(plain.text, NULL);
    if (errno || !be_is_metric_value(*value))
        return BE_FAIL(error, BE_FAILED,
                       "--metric found %s; its size must be 0, or from %g to %g. Print it in "
                       "another unit",
                       figure, BE_LEAST_METRIC, BE_MOST_METRIC);
    return BE_OK;
}
