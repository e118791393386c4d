#include "report/export/source_text.h"

#include <ctype.h>

be_text be_identifier(const char *name) {
    be_text text = be_textf("%s", name);
    for (char *at = text.text; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return text;
}

void be_write_string(FILE *out, const char *text) {
    fputc('"', out);
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        fprintf(out, isalnum(*at) || strchr(" -_.,;:=()@+", *at) ? "%c" : "\\%03o", *at);
    fputc('"', out);
}
