#include "input/commas.h"

#include <inttypes.h>
#include <string.h>

static size_t digits_at(const char *text) {
    return strspn(text, "0123456789");
}

/* "12" or "1.234": what may stand before a decimal comma. */
static bool is_whole_part(const char *word) {
    const size_t lead = digits_at(word);
    if (lead == 0 || (word[lead] && (lead > 3 || *word == '0')))
        return false;
    for (word += lead; *word == '.' && digits_at(word + 1) == 3;)
        word += 4;
    return !*word;
}

void be_commas_break(be_commas *commas, uint64_t line) {
    if (commas->parts > 1 && !commas->decimal && !commas->grouped) {
        commas->separate = true;
    } else if (commas->parts > 1 && !commas->doubt_line) {
        commas->doubt_line = line;
        commas->doubt = be_textf("%s", commas->run);
        commas->doubt_is_decimal = commas->decimal;
    }
    commas->parts = 0;
}

void be_commas_number(be_commas *commas, const char *word, bool joined, uint64_t line) {
    if (!joined)
        be_commas_break(commas, line);
    if (commas->separate)
        return;
    if (commas->parts++ == 0) {
        const char *digits = word + (*word == '-' || *word == '+');
        const size_t count = digits_at(digits);
        commas->decimal = is_whole_part(digits);
        commas->grouped = count >= 1 && count <= 3 && !digits[count] && *digits != '0';
        *commas->run = '\0';
    } else {
        const size_t count = digits_at(word);
        commas->decimal &= commas->parts == 2 && count > 0 && word[count] != '.';
        commas->grouped &= count == 3 && !strchr(commas->run, '.');
        strncat(commas->run, ",", sizeof commas->run - strlen(commas->run) - 1);
    }
    strncat(commas->run, word, sizeof commas->run - strlen(commas->run) - 1);
}

be_status be_commas_settle(const be_commas *commas, be_error *error) {
    if (commas->separate || !commas->doubt_line)
        return BE_OK;
    return BE_FAIL(error, BE_FAILED,
                   "line %" PRIu64 ": '%s' could be one number with %s, or several. Write numbers "
                   "like 1234.5, and if the commas separate them, put a space after each",
                   commas->doubt_line, commas->doubt.text,
                   commas->doubt_is_decimal ? "a decimal comma" : "thousands separators");
}
