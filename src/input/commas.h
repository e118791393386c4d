/* Is "1,5" two numbers, or one and a half? Is "1,234" a thousand and more?
 *
 * A run is numbers joined by bare commas. One that could be a single number is in doubt, unless
 * the file shows elsewhere that its commas separate: by a run like "1.5,2" or "1,2,3", or by a
 * header like "x,y". */
#ifndef BE_INPUT_COMMAS_H
#define BE_INPUT_COMMAS_H

#include "base/text.h"

typedef struct be_commas {
    bool separate;       /* proven */
    uint64_t doubt_line; /* of the first run in doubt */
    be_text doubt;
    bool doubt_is_decimal;

    unsigned parts; /* of the current run */
    bool decimal, grouped;
    char run[48];
} be_commas;

/* Takes the next number. joined: only a comma stands between it and the one before. */
void be_commas_number(be_commas *commas, const char *word, bool joined, uint64_t line);

/* Ends the current run. */
void be_commas_break(be_commas *commas, uint64_t line);

/* At the end of the file: fails if a doubt remains. */
be_status be_commas_settle(const be_commas *commas, be_error *error);

#endif
