#include "base/numeral.h"

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

static bool is_exponent(const char *text) {
    if (*text != 'e' && *text != 'E')
        return !*text;
    text += 1 + (text[1] == '-' || text[1] == '+');
    return digits_at(text) && !text[digits_at(text)];
}

bool be_is_number(const char *text) {
    text += *text == '-' || *text == '+';
    const size_t whole = digits_at(text), point = text[whole] == '.',
                 fraction = point ? digits_at(text + whole + 1) : 0;
    return whole + fraction && is_exponent(text + whole + point + fraction);
}

/* The length of the sign between two groups: the other mark, a space of any kind, or an apostrophe.
 */
static size_t grouping_at(const char *text, char mark) {
    static const char *const signs[] = {" ", "'", "_", "\u00a0", "\u2009", "\u202f", "\u2019"};
    for (size_t i = 0; i < BE_COUNT(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0)
            return strlen(signs[i]);
    return *text == (mark == '.' ? ',' : '.');
}

/* Groups are of three; or of two before a last of three, as in India; or, if several, of four. */
bool be_read_numeral(const char *text, char mark, be_text *plain) {
    const size_t minus = strncmp(text, "\u2212", 3) == 0 ? 3 : *text == '-';
    const char *at = text + minus + (*text == '+'), *sign = NULL;
    const size_t lead = digits_at(at);
    const bool may_group = lead >= 1 && *at != '0';
    size_t groups = 0, middle = 0, last = 0;
    *plain = be_textf("%s%.*s", minus ? "-" : "", (int)lead, at);
    at += lead;
    for (size_t length; may_group && (length = grouping_at(at, mark));
         at += length + last, groups++) {
        if ((sign && strncmp(sign, at, length) != 0) || (groups > 1 && last != middle))
            return false;
        sign = at, middle = last, last = digits_at(at + length);
        be_text_add(plain, "%.*s", (int)last, at + length);
    }
    const size_t usual = groups > 1 ? middle : 3;
    if (groups &&
        (lead > usual || !(last == 3 ? usual == 2 || usual == 3 : last == 4 && usual == 4)))
        return false;
    be_text_add(plain, "%s%s", *at == mark ? "." : "", at + (*at == mark));
    return strlen(text) < sizeof plain->text && (*at != '.' || mark == '.') &&
           be_is_number(plain->text);
}
