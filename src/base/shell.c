#include "base/shell.h"

#include "base/visible.h"

#include <jansson.h>
#include <stdlib.h>

void be_put_shell_word(FILE *out, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/";
    if (*word && !word[strspn(word, plain)]) {
        fputs(word, out);
        return;
    }
    fputc('\'', out);
    for (; *word; word++)
        fprintf(out, *word == '\'' ? "'\\%c'" : "%c", *word);
    fputc('\'', out);
}

be_path be_shell_word(const char *word) {
    be_path quoted = {""};
    FILE *out = fmemopen(quoted.text, sizeof quoted.text, "w");
    if (out) {
        be_put_shell_word(out, word);
        fclose(out);
    }
    return quoted;
}

static bool is_printable(const char *line) {
    json_t *utf8 = json_string(line);
    bool printable = utf8 != NULL;
    json_decref(utf8);
    for (; *line; line++)
        printable &= !be_control_length(line);
    return printable;
}

/* Not every shell has $'...', and a printf for each word would lose the newlines that end it. */
char *be_printable_line(const char *line) {
    if (is_printable(line))
        return strdup(line);
    char *printable = NULL;
    size_t length;
    FILE *out = open_memstream(&printable, &length);
    if (!out)
        return NULL;
    fputs("eval \"$(printf %b '", out);
    for (const unsigned char *at = (const unsigned char *)line; *at; at++) {
        if (*at == '\'' || *at == '\n')
            fputs(*at == '\n' ? "\\n" : "'\\''", out);
        else
            fprintf(out, *at < ' ' || *at > '~' || strchr("\\!", *at) ? "\\0%03o" : "%c", *at);
    }
    fputs("')\"", out);
    fclose(out);
    return printable;
}

char *be_shell_line(const char *const *words) {
    char *line = NULL;
    size_t length;
    FILE *out = open_memstream(&line, &length);
    if (!out)
        return NULL;
    for (const char *const *word = words; *word; word++) {
        fputs(word == words ? "" : " ", out);
        be_put_shell_word(out, *word);
    }
    fclose(out);
    char *printable = be_printable_line(line);
    free(line);
    return printable;
}
