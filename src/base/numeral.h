/* Numbers as programs and spreadsheets write them, with grouped digits or a decimal comma. */
#ifndef BE_BASE_NUMERAL_H
#define BE_BASE_NUMERAL_H

#include "base/text.h"

/* Whether strtod reads all of it as a decimal number. */
bool be_is_number(const char *text);

/* Whether it is one number if the decimal mark is this, '.' or ','. *plain is then that number as
 * strtod reads it. */
bool be_read_numeral(const char *text, char mark, be_text *plain);

#endif
