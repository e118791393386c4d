/* Users' text in C source. */
#ifndef BE_REPORT_EXPORT_SOURCE_TEXT_H
#define BE_REPORT_EXPORT_SOURCE_TEXT_H

#include "base/text.h"

/* With _ for all but its letters and digits. */
be_text be_identifier(const char *name);

/* Quoted, and safe in a comment too: nothing is left that could end one, or form a trigraph. */
void be_write_string(FILE *out, const char *text);

#endif
