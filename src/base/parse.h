/* Numbers as people type them. Every failure is BE_INVALID. */
#ifndef BE_BASE_PARSE_H
#define BE_BASE_PARSE_H

#include "base/base.h"

/* Small enough that sizes survive JSON's doubles, and that byte counts cannot overflow. */
#define BE_MAX_SIZE UINT64_C(1000000000000000)

enum { BE_MAX_LIST = 128 };

typedef struct be_list {
    size_t count;
    uint64_t values[BE_MAX_LIST]; /* ascending, without repeats */
} be_list;

/* How LOW:HIGH is filled in. Both ends are always included. */
typedef enum be_steps {
    BE_STEPS_SIZES,   /* 1, 2, 5, 10, 20, ... */
    BE_STEPS_DECADES, /* 1, 10, 100, ... */
    BE_STEPS_DOUBLING /* 1, 2, 4, 8, ... */
} be_steps;

/* A whole number in [min, max]: 100M, 1e8, 1.5k, 1Mi, 100_000. */
be_status be_parse_size(const char *text, uint64_t min, uint64_t max, uint64_t *size,
                        be_error *error);

/* Sizes and LOW:HIGH ranges, separated by commas. */
be_status be_parse_list(const char *text, uint64_t min, uint64_t max, be_steps steps, be_list *list,
                        be_error *error);

/* 90s, 1.5m, 200ms, 50us. A bare number is seconds. */
be_status be_parse_duration(const char *text, double *ns, be_error *error);

/* The index of text among names. */
be_status be_parse_word(const char *text, const char *const *names, size_t count, unsigned *index,
                        be_error *error);

static inline bool be_list_has(const be_list *list, uint64_t value) {
    for (size_t i = 0; i < list->count; i++)
        if (list->values[i] == value)
            return true;
    return false;
}

/* At most so many of its values, two or more, spread evenly from its first to its last. */
be_list be_list_thin(const be_list *list, size_t most);

/* Both return false when the list is full. */
bool be_list_add(be_list *list, uint64_t value);
bool be_list_add_range(be_list *list, uint64_t low, uint64_t high, be_steps steps);

#endif
