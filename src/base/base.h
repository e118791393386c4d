/* Small things that every layer uses. */
#ifndef BE_BASE_BASE_H
#define BE_BASE_BASE_H

#include <breakeven/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define BE_COUNT(array) (sizeof(array) / sizeof *(array))
#define BE_MIN(a, b) ((a) < (b) ? (a) : (b))
#define BE_MAX(a, b) ((a) > (b) ? (a) : (b))
#define BE_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* Two cache lines: Intel cores fetch them in pairs, so one line of padding still shares. */
#define BE_LINE_BYTES 128

/* Returns a failure to the caller. */
#define BE_TRY(call)                                                                               \
    do {                                                                                           \
        const be_status tried = (call);                                                            \
        if (tried != BE_OK)                                                                        \
            return tried;                                                                          \
    } while (0)

#define BE_NO_MEMORY(error) BE_FAIL(error, BE_FAILED, "out of memory")

/* Puts "context: " before the message. */
void be_error_prefix(be_error *error, const char *format, ...) BE_PRINTF(2);

static inline uint64_t be_ceil_div(uint64_t a, uint64_t b) {
    return a / b + (a % b != 0);
}

static inline uint64_t be_round_up(uint64_t a, uint64_t multiple) {
    return be_ceil_div(a, multiple) * multiple;
}

/* Where share number `share` starts when count items are dealt into near-equal shares. */
static inline uint64_t be_share_begin(uint64_t count, uint64_t shares, uint64_t share) {
    return count / shares * share + BE_MIN(share, count % shares);
}

#endif
