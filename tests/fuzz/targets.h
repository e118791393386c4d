/* The parsers as functions of bytes. Each aborts if what it accepted is not in order. */
#ifndef BE_TESTS_FUZZ_TARGETS_H
#define BE_TESTS_FUZZ_TARGETS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct fuzz_target {
    const char *name; /* of its folder in cases/ */
    bool (*accepts)(const char *bytes, size_t count);
} fuzz_target;

/* Ends with a NULL name. */
extern const fuzz_target fuzz_targets[];

#endif
