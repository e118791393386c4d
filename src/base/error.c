#include "base/base.h"

#include <stdarg.h>
#include <string.h>

void be_error_prefix(be_error *error, const char *format, ...) {
    const be_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    const size_t used = strlen(error->message);
    snprintf(error->message + used, sizeof error->message - used, ": %s", cause.message);
}
