/* What `compare` is given: a run, or a folder of runs such as a student's lab. */
#ifndef BE_COMPARE_LOAD_H
#define BE_COMPARE_LOAD_H

#include "compare/digest.h"

/* Whether it is a results file, or has one directly in it. */
bool be_is_one_run(const char *name);

/* The runs up to three levels down in a folder count as one. Free the digest in any case. */
be_status be_digest_load(const char *name, bool allow_noise, be_digest *digest, be_error *error);

#endif
