/* A text file as a stream of characters, without its byte-order mark and with one kind of newline.
 */
#ifndef BE_KERNELS_INPUT_SOURCE_H
#define BE_KERNELS_INPUT_SOURCE_H

#include "base/text.h"
#include "kernels/input/bytes.h"

typedef struct be_source {
    FILE *file;
    uint64_t limit_bytes, read_bytes;
    uint64_t line; /* of the last character given, from 1 */
    int previous;
    bool cut_short; /* the last line had no newline of its own */
    be_status status;
    be_error *error;
    size_t at, count;
    unsigned char block[1 << 16];
} be_source;

be_status be_source_open(be_source *source, FILE *file, uint64_t limit_bytes, be_error *error);

/* Appends the next line. It ends with '\n', even if it is the last. False at the end, or after a
 * failure, which is left in status. */
bool be_source_line(be_source *source, be_bytes *text);

/* A word of a title, and not a number gone wrong such as "1.5x", "$5" or "NaN". */
bool be_is_plain_word(const char *text);

/* Either may be empty. */
be_text be_join_notes(be_text first, be_text second);

/* The lines above the first number. */
typedef struct be_header {
    uint64_t first_line, last_line, count;
    be_text first_word;
} be_header;

/* Counts one more such line. Fails after more than any title and header would take. */
be_status be_header_skip(be_header *header, uint64_t line, const char *word, be_error *error);

/* "skipped lines 1 to 2 as a title or header", or "". */
be_text be_header_note(const be_header *header);

/* The failure for a file that held nothing else. */
be_status be_header_alone(const be_header *header, be_error *error);

#endif
