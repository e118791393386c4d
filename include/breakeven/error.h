/* The one error convention: a function that can fail returns a be_status, and on failure leaves a
 * sentence for the user in the be_error that it was given. The library's functions take NULL for
 * that, and answer a NULL for anything that they need with BE_INVALID. */
#ifndef BREAKEVEN_ERROR_H
#define BREAKEVEN_ERROR_H

#include <breakeven/version.h>

#include <stdio.h>

/* Later releases may add values: treat anything but BE_OK as a failure. */
typedef enum be_status {
    BE_OK = 0,
    BE_FAILED = 1,      /* the system or a file let the call down */
    BE_INVALID = 2,     /* the caller asked for something that makes no sense */
    BE_UNAVAILABLE = 3, /* a fair request that this machine cannot serve: no GPU, no room */
    BE_WRONG = 4        /* a computed answer failed its check */
} be_status;

typedef struct be_error {
    char message[1024];
} be_error;

/* Writes a printf-style message and yields the status: return BE_FAIL(error, BE_WRONG, "..."); */
#define BE_FAIL(error, status, ...)                                                                \
    ((void)snprintf((error)->message, sizeof(error)->message, __VA_ARGS__), (be_status)(status))

#endif
