/* Users' text, made safe for a terminal. */
#ifndef BE_BASE_VISIBLE_H
#define BE_BASE_VISIBLE_H

#include "base/text.h"

/* The bytes of the control character that the text starts with, or 0. */
size_t be_control_length(const char *text);

/* Both write control characters as \n or \x1b, since they would command a terminal. */
void be_put_visible(FILE *out, const char *text);
be_text be_visible(const char *text);

#endif
