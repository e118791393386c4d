#include "base/text.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

be_text be_textf(const char *format, ...) {
    be_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

void be_text_add(be_text *text, const char *format, ...) {
    const size_t used = strlen(text->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text->text + used, sizeof text->text - used, format, arguments);
    va_end(arguments);
}

be_text be_format_number(double value) {
    if (fabs(value) < 999.5)
        return be_textf(fabs(value) < 1e-4 && value != 0 ? "%.2g" : "%.3g", value);
    const double step = pow(10, floor(log10(fabs(value))) - 2);
    return be_textf("%.0f", round(value / step) * step);
}

static be_text scaled(double value, double step, const char *const *units) {
    while (fabs(value) >= step - 0.5 && units[1]) {
        value /= step;
        units++;
    }
    return be_textf("%s%s", be_format_number(value).text, *units);
}

be_text be_format_count(double count) {
    return scaled(count, 1000, (const char *const[]){"", "k", "M", "G", "T", NULL});
}

be_text be_format_items(uint64_t count, const char *items) {
    return count == 1 ? be_textf("size 1")
                      : be_textf("%s %s", be_format_count((double)count).text, items);
}

be_text be_format_ns(double ns) {
    if (fabs(ns) >= 999.5e9)
        return scaled(ns / 60e9, 60, (const char *const[]){" min", " h", NULL});
    return scaled(ns, 1000, (const char *const[]){" ns", " µs", " ms", " s", NULL});
}

be_text be_format_bytes(double bytes) {
    return scaled(bytes, 1024, (const char *const[]){" B", " KiB", " MiB", " GiB", " TiB", NULL});
}

size_t be_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xc0) != 0x80;
    return width;
}
