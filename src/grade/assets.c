#include "grade/assets.h"

#include "base/embed.h"

BE_EMBED(be_rubric_txt, "assignment/rubric.txt");
BE_EMBED(be_pool_h, "assignment/skeleton/pool.h");
BE_EMBED(be_checker_c, "assignment/checker.c");
BE_EMBED(be_openmp_c, "assignment/openmp.c");
