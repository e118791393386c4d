/* Builds, checks and times hand-ins. Their code runs as the user, with no sandbox. */
#ifndef BE_GRADE_GRADER_H
#define BE_GRADE_GRADER_H

#include "base/file.h"
#include "grade/marks.h"

typedef struct be_grader {
    const be_rubric *rubric;
    const char *out;
    unsigned threads;
    double budget_ns; /* for each race */
    be_path tools;    /* the folder of the checker, and of what is built */
} be_grader;

/* Builds what all hand-ins share. It fails if this machine cannot run a check, so that no student
 * loses points for that. */
be_status be_grader_open(be_grader *grader, be_error *error);
void be_grader_close(const be_grader *grader);

/* Needs the marks' name and folder. It fails only if the output cannot be written. */
be_status be_grade(const be_grader *grader, be_marks *marks, be_error *error);

#endif
