/* Numbers as people read them. Short texts travel by value, so they can be used inside a printf. */
#ifndef BE_BASE_TEXT_H
#define BE_BASE_TEXT_H

#include "base/base.h"

typedef struct be_text {
    char text[256];
} be_text;

be_text be_textf(const char *format, ...) BE_PRINTF(1);

void be_text_add(be_text *text, const char *format, ...) BE_PRINTF(2);

/* Each keeps three significant digits. */
be_text be_format_number(double value);                     /* 0.0123, 1.5, 1230 */
be_text be_format_count(double count);                      /* 512, 21.5k, 100M */
be_text be_format_ns(double ns);                            /* 25 ns, 1.2 µs, 10 ms */
be_text be_format_items(uint64_t count, const char *items); /* 20k matrices; size 1 */
be_text be_format_bytes(double bytes);                      /* 64 B, 1.5 MiB */

/* Characters, not bytes, in UTF-8 text. */
size_t be_text_width(const char *text);

#endif
