/* What one hand-in has earned. */
#ifndef BE_GRADE_MARKS_H
#define BE_GRADE_MARKS_H

#include "base/json.h"
#include "grade/rubric.h"

typedef struct be_mark_given {
    double points;
    be_text note;  /* the cause of a loss, or what was measured */
    bool has_plot; /* in the folder of its stage */
} be_mark_given;

typedef struct be_marks {
    const char *name;
    be_text folder;                   /* of its logs and plots, within the output */
    uint64_t sources[BE_POOL_STAGES]; /* a digest of each that works, without white space; else 0 */
    be_mark_given at[BE_MOST_CRITERIA]; /* in the rubric's order */
} be_marks;

/* For each hand-in: name, folder, points, out_of, same_as, and its checks. */
json_t *be_grades_to_json(const be_rubric *rubric, const be_marks *all, size_t count);

#endif
