#include "base/visible.h"

size_t be_control_length(const char *text) {
    const unsigned char *at = (const unsigned char *)text;
    if (at[0] == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0)
        return 2;
    return (at[0] > 0 && at[0] < ' ') || at[0] == 0x7f;
}

void be_put_visible(FILE *out, const char *text) {
    for (; *text; text++) {
        const size_t length = be_control_length(text);
        text += length == 2;
        if (*text == '\n' || *text == '\t')
            fputs(*text == '\n' ? "\\n" : "\\t", out);
        else if (length)
            fprintf(out, "\\x%02x", (unsigned char)*text);
        else
            fputc(*text, out);
    }
}

be_text be_visible(const char *text) {
    be_text visible = {""};
    FILE *out = fmemopen(visible.text, sizeof visible.text, "w");
    if (out) {
        be_put_visible(out, text);
        fclose(out);
    }
    return visible;
}
