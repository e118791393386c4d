/* Text that a shell reads back byte for byte. */
#ifndef BE_BASE_SHELL_H
#define BE_BASE_SHELL_H

#include "base/file.h"

/* The word, quoted if a shell needs that. The second is for a word no longer than a path. */
void be_put_shell_word(FILE *out, const char *word);
be_path be_shell_word(const char *word);

/* A line that does the same, and that is UTF-8 with no control characters. So it survives a
 * terminal, a clipboard and JSON. From malloc; NULL without memory. */
char *be_printable_line(const char *line);

/* The words, which end with NULL, as such a line. */
char *be_shell_line(const char *const *words);

#endif
