#include "cli/say.h"

#include "base/file.h"
#include "base/visible.h"

#include <stdarg.h>
#include <stdlib.h>

void cli_say(const char *format, ...) {
    be_path message;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message.text, sizeof message.text, format, arguments);
    va_end(arguments);
    fputs("breakeven: ", stderr);
    be_put_visible(stderr, message.text);
    fputc('\n', stderr);
}

/* Jansson escapes only the control characters below a space. */
be_status cli_print_json(json_t *json, be_error *error) {
    char *text = json_dumps(json, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    json_decref(json);
    if (!text)
        return BE_NO_MEMORY(error);
    for (const char *at = text; *at; at++) {
        const size_t length = *at == '\n' ? 0 : be_control_length(at);
        at += length == 2;
        if (length)
            printf("\\u%04x", (unsigned char)*at);
        else
            putchar(*at);
    }
    putchar('\n');
    free(text);
    return BE_OK;
}
