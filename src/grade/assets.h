/* The files of course/ that are built into the binary. */
#ifndef BE_GRADE_ASSETS_H
#define BE_GRADE_ASSETS_H

extern const char be_rubric_txt[], be_pool_h[], be_checker_c[], be_openmp_c[];

#endif
