/* Dijkstra's shunting yard, which works the expression out as it reads it. Debian's small libraries
 * for expressions lack comparisons or text. */
#include "subjects/command/where.h"

#include "base/numeral.h"

#include <ctype.h>
#include <stdlib.h>

enum { DEEPEST = 64 };

typedef enum precedence { BRACKET, OR, AND, NOT, COMPARISON, SUM, PRODUCT, SIGN } precedence;

typedef struct operation {
    const char *symbol;
    precedence precedence;
} operation;

/* A symbol stands before any that it starts with. */
static const operation prefixes[] = {{"(", BRACKET}, {"!", NOT}, {"not", NOT}, {"-", SIGN}, {0}};
static const operation infixes[] = {{"||", OR},
                                    {"or", OR},
                                    {"&&", AND},
                                    {"and", AND},
                                    {"==", COMPARISON},
                                    {"!=", COMPARISON},
                                    {"<=", COMPARISON},
                                    {">=", COMPARISON},
                                    {"=", COMPARISON},
                                    {"<", COMPARISON},
                                    {">", COMPARISON},
                                    {"+", SUM},
                                    {"-", SUM},
                                    {"*", PRODUCT},
                                    {"/", PRODUCT},
                                    {"%", PRODUCT},
                                    {0}};

typedef struct value {
    double number;    /* NaN for text, and for what could not be worked out */
    const char *text; /* NULL if it was worked out */
    size_t length;
} value;

typedef struct yard {
    const be_setting *setting;
    const char *at;
    size_t value_count, operation_count;
    value values[DEEPEST + 1];
    const operation *operations[DEEPEST];
} yard;

static value value_of(const char *text, size_t length) {
    const be_text word = be_textf("%.*s", (int)length, text);
    uint64_t size;
    be_error unread;
    return (value){be_is_number(word.text) ? strtod(word.text, NULL)
                   : be_parse_size(word.text, 0, BE_MAX_SIZE, &size, &unread) == BE_OK
                       ? (double)size
                       : NAN,
                   text, length};
}

static double compare(const char *symbol, value a, value b) {
    const bool numbers = !isnan(a.number) && !isnan(b.number);
    if (fabs(a.number - b.number) < 1e-15 * fabs(a.number))
        a.number = b.number; /* 3 * 0.1 is 0.3 */
    if (*symbol == '<' || *symbol == '>') {
        const bool strictly = *symbol == '<' ? a.number < b.number : a.number > b.number;
        return !numbers ? NAN : (double)(strictly || (symbol[1] && a.number == b.number));
    }
    if ((isnan(a.number) && !a.text) || (isnan(b.number) && !b.text))
        return NAN;
    const bool equal =
        numbers ? a.number == b.number
                : a.text && b.text && a.length == b.length && memcmp(a.text, b.text, a.length) == 0;
    return equal == (*symbol != '!');
}

/* One side can settle `and` or `or`, even if the other cannot be worked out. */
static double connect(bool settling, double a, double b) {
    if ((!isnan(a) && (a != 0) == settling) || (!isnan(b) && (b != 0) == settling))
        return settling;
    return isnan(a) || isnan(b) ? NAN : (double)!settling;
}

static double work_out(const operation *op, value a, value b) {
    switch (op->precedence) {
    case NOT:
        return isnan(b.number) ? NAN : (double)(b.number == 0);
    case SIGN:
        return -b.number;
    case COMPARISON:
        return compare(op->symbol, a, b);
    case SUM:
        return *op->symbol == '+' ? a.number + b.number : a.number - b.number;
    case PRODUCT:
        return *op->symbol == '*'   ? a.number * b.number
               : b.number == 0      ? NAN
               : *op->symbol == '/' ? a.number / b.number
                                    : fmod(a.number, b.number);
    default:
        return connect(op->precedence == OR, a.number, b.number);
    }
}

static precedence waiting(const yard *y) {
    return y->operation_count ? y->operations[y->operation_count - 1]->precedence : BRACKET;
}

/* Carries out the waiting operations that bind more tightly than this. */
static void reduce_above(yard *y, precedence least) {
    while (waiting(y) > least) {
        const operation *op = y->operations[--y->operation_count];
        const value b = y->values[y->value_count - 1];
        y->value_count -= op->precedence != NOT && op->precedence != SIGN;
        value *a = &y->values[y->value_count - 1];
        *a = (value){.number = work_out(op, *a, b)};
    }
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

static bool starts_with(const char *at, const char *word) {
    return strncmp(at, word, strlen(word)) == 0 &&
           !(is_in_name(*word) && is_in_name(at[strlen(word)]));
}

static const operation *find_operation(const char *at, const operation *among) {
    while (among->symbol && !starts_with(at, among->symbol))
        among++;
    return among->symbol ? among : NULL;
}

static be_status expected(const yard *y, const char *what, be_error *error) {
    return *y->at ? BE_FAIL(error, BE_INVALID, "%s is needed before '%.40s'", what, y->at)
                  : BE_FAIL(error, BE_INVALID, "%s is needed at its end", what);
}

/* A name may hold a dash, so the longest one that fits is taken. */
static size_t read_name(const yard *y, const char *at, value *found) {
    const json_t *space = y->setting->space;
    size_t length = y->setting->size && starts_with(at, y->setting->size_name)
                        ? strlen(y->setting->size_name)
                        : 0;
    *found = (value){.number = (double)y->setting->size};
    for (size_t knob = 0; knob < json_array_size(space); knob++) {
        const char *name = be_knob_name(space, knob),
                   *text = be_knob_value(space, y->setting->combination, knob);
        if (strlen(name) > length && starts_with(at, name))
            length = strlen(name), *found = value_of(text, strlen(text));
    }
    return length;
}

static be_status read_value(yard *y, be_error *error) {
    const char *at = y->at, *quote = *at == '\'' || *at == '"' ? strchr(at + 1, *at) : NULL;
    const size_t braces = *at == '{';
    value *found = &y->values[y->value_count++];
    size_t length = read_name(y, at + braces, found);
    if (length && (!braces || at[length + 1] == '}')) {
        y->at += length + 2 * braces;
        return BE_OK;
    }
    if (quote) {
        *found = value_of(at + 1, (size_t)(quote - at - 1));
        y->at = quote + 1;
        return BE_OK;
    }
    char *end;
    (void)strtod(at, &end);
    for (at = end + braces; is_in_name(*at);)
        at++;
    length = (size_t)(at - y->at);
    if (length <= braces)
        return expected(y, "a value", error);
    *found = value_of(y->at, length);
    if (isnan(found->number))
        return BE_FAIL(error, BE_INVALID,
                       "'%.*s' is no number, and nothing that is varied; write text in quotes",
                       (int)(length - braces), y->at + braces);
    y->at = at;
    return BE_OK;
}

static be_status push(yard *y, const operation *op, be_error *error) {
    if (y->operation_count == DEEPEST)
        return BE_FAIL(error, BE_INVALID, "it is nested more than %d deep", DEEPEST);
    y->operations[y->operation_count++] = op;
    y->at += strlen(op->symbol);
    return BE_OK;
}

static be_status read_infix(yard *y, be_error *error) {
    const operation *op = find_operation(y->at, infixes);
    if (!op)
        return expected(y, "an operator such as * or <=", error);
    reduce_above(y, op->precedence);
    if (op->precedence == COMPARISON && waiting(y) == COMPARISON)
        return BE_FAIL(error, BE_INVALID, "write a < b < c as a < b && b < c");
    reduce_above(y, op->precedence - 1);
    return push(y, op, error);
}

static const char *skip_blanks(yard *y) {
    return y->at += strspn(y->at, " \t\n");
}

static be_status evaluate(const char *text, const be_setting *setting, double *result,
                          be_error *error) {
    yard y = {.setting = setting, .at = text};
    for (;;) {
        for (const operation *op; (op = find_operation(skip_blanks(&y), prefixes));)
            BE_TRY(push(&y, op, error));
        BE_TRY(read_value(&y, error));
        for (; *skip_blanks(&y) == ')'; y.at++, y.operation_count--) {
            reduce_above(&y, BRACKET);
            if (!y.operation_count)
                return expected(&y, "a (", error);
        }
        if (!*y.at)
            break;
        BE_TRY(read_infix(&y, error));
    }
    reduce_above(&y, BRACKET);
    *result = y.values[0].number;
    return y.operation_count ? expected(&y, "a )", error) : BE_OK;
}

static be_status judge(const be_program *program, be_setting setting, bool *allowed,
                       be_error *error) {
    *allowed = true;
    for (const char *const *text = program->conditions; *allowed && *text; text++) {
        double result = 0;
        be_status status = evaluate(*text, &setting, &result, error);
        if (status == BE_OK && isnan(result))
            status = BE_FAIL(error, BE_INVALID, "with %s it calculates with text, or divides by 0",
                             be_space_label(setting.space, setting.combination).text);
        *allowed = status == BE_OK && result != 0;
        if (status != BE_OK) {
            be_error_prefix(error, "--where %.200s", *text);
            return status;
        }
    }
    return BE_OK;
}

be_status be_check_conditions(const be_program *program, be_error *error) {
    bool any = false;
    for (size_t at = 0; *program->conditions && at < BE_MAX(1, program->sizes.count); at++) {
        any = false;
        for (size_t number = 0; number < be_space_count(program->space); number++) {
            bool allowed;
            BE_TRY(judge(program, be_setting_of(program, number, program->sizes.values[at]),
                         &allowed, error));
            any |= allowed;
        }
    }
    return any || !*program->conditions || be_space_has_alternatives(program->space)
               ? BE_OK
               : BE_FAIL(error, BE_INVALID, "--where leaves no combination%s",
                         program->sizes.count ? " at the largest size" : "");
}

bool be_is_allowed(const be_program *program, size_t combination, uint64_t size) {
    bool allowed;
    be_error unread;
    judge(program, be_setting_of(program, combination, size), &allowed, &unread);
    return allowed;
}
