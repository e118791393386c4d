/* What the assignment "build your own thread pool" checks, and the points for it. */
#ifndef BE_GRADE_RUBRIC_H
#define BE_GRADE_RUBRIC_H

#include "base/text.h"

#include <breakeven/error.h>

typedef enum be_check {
    BE_CHECK_ITEMS,
    BE_CHECK_RACES,
    BE_CHECK_WAKEUPS,
    BE_CHECK_REUSE,
    BE_CHECK_IDLE,
    BE_CHECK_SPEED,
    BE_CHECKS
} be_check;

enum { BE_POOL_STAGES = 4, BE_MOST_CRITERIA = BE_POOL_STAGES * BE_CHECKS };

extern const char *const be_check_names[BE_CHECKS];

/* Without the .c. The last has uneven work. */
extern const char *const be_stage_files[BE_POOL_STAGES];

typedef struct be_criterion {
    unsigned stage; /* from 0 */
    be_check check;
    double points, limit;
    uint64_t size;
} be_criterion;

/* By stage, and then in the order of the checks. */
typedef struct be_rubric {
    size_t count;
    be_criterion at[BE_MOST_CRITERIA];
} be_rubric;

/* NULL is the usual one, course/rubric.txt. */
be_status be_rubric_load(const char *path, be_rubric *rubric, be_error *error);

#endif
