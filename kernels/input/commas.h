/* Is "1,5" two numbers, or one and a half? Is "1,234" or "1 234" a thousand and more?
 *
 * A run is numbers joined by bare commas, or else by spaces. One that could be a single number is
 * in doubt, unless the file shows elsewhere that its commas separate: by a run like "1.5,2", or by
 * one of the same length that can only be a list, such as "1,-2". */
#ifndef BE_KERNELS_INPUT_COMMAS_H
#define BE_KERNELS_INPUT_COMMAS_H

#include "base/text.h"

/* Longer runs count as this long. */
enum { BE_LONGEST_RUN = 8 };

typedef struct be_commas {
    char joint; /* ',' or ' '. The caller sets it */
    unsigned lengths,
        proven;  /* a bit for each length that a run has had, and that a list has had */
    bool padded; /* a run in doubt has a part like 007 */
    uint64_t lines[BE_LONGEST_RUN + 1]; /* of the first run of each length that is in doubt */
    be_text doubts[BE_LONGEST_RUN + 1];
} be_commas;

/* Looks at the runs in a text that is about to be split into numbers. */
void be_commas_look(be_commas *commas, const char *text, uint64_t line);

/* At the end of the file: fails if a doubt remains. If one was settled, it adds that to the note.
 */
be_status be_commas_settle(const be_commas *commas, be_text *note, be_error *error);

#endif
