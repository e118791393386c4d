#include "grade/assets.h"

#include "base/embed.h"

BE_EMBED(be_rubric_txt, "course/rubric.txt");
BE_EMBED(be_pool_h, "course/skeleton/pool.h");
BE_EMBED(be_checker_c, "course/checker.c");
BE_EMBED(be_openmp_c, "course/openmp.c");
